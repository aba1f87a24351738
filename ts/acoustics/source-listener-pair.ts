// One source and the listener in one scene: where the sound left from, packed for the kernels.

import { Flight, Pair } from "../shared/layouts.ts";
import type { SourceTraits } from "./conditions.ts";
import type { Kernels } from "./kernels.ts";
import { readBands } from "./math/bands.ts";
import { distance, length, readVector, type Vector, vector, writeVector } from "./math/vector.ts";
import type { RelativeMotion } from "./motion/relative-motion.ts";
import { findEnclosure } from "./motion/vehicle.ts";
import type { Occlusion, Path } from "./path.ts";
import { placeSource } from "./placement/placement.ts";
import type { SceneSnapshot } from "./scene-snapshot.ts";

/** Is told the shape of each path as it is solved. */
export interface PathObserver extends Pick<Kernels, "solveReflections"> {
  direct(airKey: number, transmittedKey: number, occlusion: Occlusion): void;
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
  packedPair[Pair.sourceRadius] = radiusMetres;
  packedPair[Pair.listenerRadius] = Math.min(radiusMetres, WIDEST_AT_LISTENER_METRES);
}

export class SourceListenerPair {
  readonly packedPair: Float64Array = new Float64Array(Pair.size);
  /** Where the sound that arrives now left from, moved into the air. */
  readonly source: Vector;
  readonly metres: number;
  /** As if nothing were in the way. */
  readonly straight: Path;
  private readonly flight = new Float64Array(Flight.size);

  constructor(
    readonly scene: SceneSnapshot,
    readonly traits: SourceTraits,
    private readonly relativeMotion: RelativeMotion,
    /** Only while a debug tool looks at the source. */
    readonly recorder?: PathObserver,
  ) {
    const { packedPair } = this;
    const { listener, conditions } = scene;
    writeVector(packedPair, Pair.listener, listener.position);
    writeVector(packedPair, Pair.listenerVelocity, relativeMotion.listenerVelocity);
    writeRadii(packedPair, traits);
    packedPair[Pair.listenerClearance] = listener.clearanceMetres;
    packedPair[Pair.timeSeconds] = scene.clock.seconds;
    packedPair[Pair.speedOfSound] = conditions.speedOfSound;
    packedPair.set(conditions.airPerMetre, Pair.airPerMetre);
    this.writeCone(relativeMotion.forwards);

    this.straight = this.pathVia(listener.position, 0, OVERHEAD);
    writeVector(packedPair, Pair.source, readVector(this.flight, Flight.emittedAt));
    this.packedPair = this.placeSource();
    this.source = readVector(this.packedPair, Pair.source);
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
   * The path that goes straight to `anchor`, then `restMetres` further. If that is above zero, it comes from `arrival`.
   */
  pathVia(anchor: Vector, restMetres: number, arrival: Vector): Path {
    const { flight } = this;
    writeVector(flight, Flight.anchor, anchor);
    writeVector(flight, Flight.arrival, arrival);
    flight[Flight.restMetres] = restMetres;
    const { currentWaypoint, waypoints } = this.relativeMotion;
    this.scene.kernels.solveTimeOfFlight(this.packedPair, currentWaypoint ?? waypoints, flight);
    const solved = readVector(flight, Flight.arrival);
    return {
      delaySeconds: flight[Flight.delaySeconds],
      delayRate: currentWaypoint ? 0 : flight[Flight.delayRate],
      arrival: length(solved) > 0.5 ? solved : OVERHEAD,
      gain: readBands(flight, Flight.gain),
    };
  }

  private placeSource(): Float64Array {
    const { kernels, geometry, vehicle } = this.scene;
    const { carrier, housing } = this.traits;
    // The vehicle that carries it is its room. It is left out only for what is outside the cabin, as an engine is.
    if (this.relativeMotion.isAboard && carrier !== 0 && carrier === vehicle?.body) {
      const placed = placeSource(kernels, geometry.world, this.packedPair, 0);
      const query = { point: readVector(placed, Pair.source), piece: 0, ignoredParts: placed.subarray(Pair.size) };
      if (findEnclosure(kernels, geometry.world, query)) return placed;
    }
    this.packedPair[Pair.ignoredBody] = carrier;
    return placeSource(kernels, geometry.world, this.packedPair, housing);
  }

  private writeCone(forwards: Vector): void {
    const { cone } = this.traits;
    this.packedPair.set(cone?.gain ?? [1, 1, 1], Pair.coneGain);
    if (!cone) return;
    writeVector(this.packedPair, Pair.coneAxis, forwards);
    this.packedPair[Pair.coneInnerCosine] = Math.cos(Math.max(cone.halfAngleRadians - CONE_FADE_RADIANS, 0));
    this.packedPair[Pair.coneOuterCosine] = Math.cos(Math.min(cone.halfAngleRadians + CONE_FADE_RADIANS, Math.PI));
  }
}
