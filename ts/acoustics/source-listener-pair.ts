// One source and the listener in one scene: where the sound left from, packed for the kernels.

import { PackedPair, TimeOfFlight } from "../shared/layouts.ts";
import type { SourceTraits } from "./conditions.ts";
import type { Kernels } from "./kernels.ts";
import { readBands } from "./math/bands.ts";
import { distance, length, readVector, type Vector, vector, writeVector } from "./math/vector.ts";
import type { RelativeMotion } from "./motion/relative-motion.ts";
import { findCabin } from "./motion/vehicle.ts";
import type { Occlusion, Path } from "./path.ts";
import { placeSource } from "./placement/placement.ts";
import type { SceneSnapshot } from "./scene-snapshot.ts";

/** Is told the shape of each path as it is solved. */
export interface PathObserver extends Pick<Kernels, "solveReflections"> {
  direct(transmittedKey: number, occlusion: Occlusion): void;
  /** With no corners it is the straight line. */
  throughAir(key: number, corners: Vector[]): void;
  reflection(key: number, bounces: Vector[], corners?: Vector[]): void;
}

/**
 * The cone fades over this angle to either side of its edge. Chosen by hand: less makes a step as a source turns, and
 * more blurs a narrow cone.
 */
const CONE_FADE_RADIANS = Math.PI / 12;
/**
 * The largest radius, at the listener, of the beam that measures occlusion. Chosen by hand: wider is more gradual, and
 * meets walls that the listener only stands beside.
 */
const WIDEST_AT_LISTENER_METRES = 0.25;
/** For a source exactly at the listener. */
const OVERHEAD = vector(0, 1, 0);

/** The radii at both ends of the beam that measures occlusion. */
export function writeRadii(packedPair: Float64Array, { radiusMetres }: SourceTraits): void {
  packedPair[PackedPair.sourceRadius] = radiusMetres;
  packedPair[PackedPair.listenerRadius] = Math.min(radiusMetres, WIDEST_AT_LISTENER_METRES);
}

export class SourceListenerPair {
  readonly packedPair: Float64Array = new Float64Array(PackedPair.size);
  /** Where the sound that arrives now left from, moved into the air. */
  readonly source: Vector;
  readonly metres: number;
  /** As if nothing were in the way. */
  readonly straight: Path;
  private readonly flight = new Float64Array(TimeOfFlight.size);

  constructor(
    readonly scene: SceneSnapshot,
    readonly traits: SourceTraits,
    private readonly relativeMotion: RelativeMotion,
    /** Only while a debug tool looks at the source. */
    readonly recorder?: PathObserver,
  ) {
    const { packedPair } = this;
    const { listener, conditions } = scene;
    writeVector(packedPair, PackedPair.listener, listener.position);
    writeVector(packedPair, PackedPair.listenerVelocity, relativeMotion.listenerVelocity);
    writeRadii(packedPair, traits);
    packedPair[PackedPair.listenerClearance] = listener.clearanceMetres;
    packedPair[PackedPair.timeSeconds] = scene.clock.seconds;
    packedPair[PackedPair.speedOfSound] = conditions.speedOfSound;
    packedPair.set(conditions.airPerMetre, PackedPair.airPerMetre);
    this.writeCone(relativeMotion.forwards);

    this.straight = this.pathVia(listener.position, 0, OVERHEAD);
    writeVector(packedPair, PackedPair.source, readVector(this.flight, TimeOfFlight.emittedAt));
    this.packedPair = this.placeSource();
    this.source = readVector(this.packedPair, PackedPair.source);
    this.metres = distance(this.source, listener.position);
  }

  /** Rows of `Waypoint`, for its reflections. */
  get waypoints(): Float64Array {
    return this.relativeMotion.waypoints;
  }

  get isAboard(): boolean {
    return this.relativeMotion.isAboard;
  }

  /**
   * The path that goes straight to `anchor`, then `remainingMetres` further. If that is above zero, it comes from
   * `arrival`.
   */
  pathVia(anchor: Vector, remainingMetres: number, arrival: Vector): Path {
    const { flight } = this;
    writeVector(flight, TimeOfFlight.anchor, anchor);
    writeVector(flight, TimeOfFlight.arrival, arrival);
    flight[TimeOfFlight.remainingMetres] = remainingMetres;
    const { currentWaypoint, waypoints } = this.relativeMotion;
    this.scene.kernels.solveTimeOfFlight(this.packedPair, currentWaypoint ?? waypoints, flight);
    const solved = readVector(flight, TimeOfFlight.arrival);
    return {
      delaySeconds: flight[TimeOfFlight.delaySeconds],
      delayRate: currentWaypoint ? 0 : flight[TimeOfFlight.delayRate],
      arrival: length(solved) > 0.5 ? solved : OVERHEAD,
      gain: readBands(flight, TimeOfFlight.gain),
    };
  }

  private placeSource(): Float64Array {
    const { kernels, geometry, vehicle } = this.scene;
    const { carrier, housing } = this.traits;
    // The vehicle that carries it is its room. It is left out only for what is outside the cabin, as an engine is.
    if (this.relativeMotion.isAboard && carrier !== 0 && carrier === vehicle?.body) {
      const placed = placeSource(kernels, geometry.world, this.packedPair, 0);
      const query = {
        point: readVector(placed, PackedPair.source),
        piece: 0,
        ignoredParts: placed.subarray(PackedPair.size),
      };
      if (findCabin(kernels, geometry.world, query)) return placed;
    }
    this.packedPair[PackedPair.ignoredBody] = carrier;
    return placeSource(kernels, geometry.world, this.packedPair, housing);
  }

  private writeCone(forwards: Vector): void {
    const { cone } = this.traits;
    this.packedPair.set(cone?.gain ?? [1, 1, 1], PackedPair.coneGain);
    if (!cone) return;
    writeVector(this.packedPair, PackedPair.coneAxis, forwards);
    this.packedPair[PackedPair.coneInnerCosine] = Math.cos(Math.max(cone.halfAngleRadians - CONE_FADE_RADIANS, 0));
    this.packedPair[PackedPair.coneOuterCosine] = Math.cos(
      Math.min(cone.halfAngleRadians + CONE_FADE_RADIANS, Math.PI),
    );
  }
}
