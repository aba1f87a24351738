// One source in one scene: where its sound left from, packed for the kernels.

import { Flight, Pair } from "../shared/layouts.ts";
import type { SourceTraits } from "./conditions.ts";
import type { Kernels } from "./kernels.ts";
import { readBands } from "./math/bands.ts";
import { distance, length, readVector, type Vector, vector, writeVector } from "./math/vector.ts";
import type { Course } from "./motion/relative-motion.ts";
import { findEnclosure } from "./motion/vehicle.ts";
import type { Path, Shelter } from "./path.ts";
import { placeSource } from "./placement/placement.ts";
import type { Scene } from "./scene-snapshot.ts";

/** Is told the shape of each path as it is solved. */
export interface PathObserver extends Pick<Kernels, "solveReflections"> {
  direct(airKey: number, throughKey: number, shelter: Shelter): void;
  echo(key: number, bounces: Vector[], bends?: Vector[]): void;
}

/** The cone fades over this angle to either side of its edge. */
const CONE_FADE_RADIANS = Math.PI / 12;
/** Cover is judged with a beam no wider than this at the listener. */
export const WIDEST_AT_LISTENER_METRES = 0.25;
/** For a source exactly at the listener. */
const OVERHEAD = vector(0, 1, 0);

export class Encounter {
  readonly pair: Float64Array = new Float64Array(Pair.size);
  /** Where the sound that arrives now left from, moved into the air. */
  readonly source: Vector;
  readonly metres: number;
  /** As if nothing were in the way. */
  readonly straight: Path;
  private readonly flight = new Float64Array(Flight.size);

  constructor(
    readonly scene: Scene,
    readonly traits: SourceTraits,
    private readonly course: Course,
    /** Only while an instrument looks at the source. */
    readonly notes?: PathObserver,
  ) {
    const { pair } = this;
    const { listener, conditions } = scene;
    writeVector(pair, Pair.listener, listener.position);
    writeVector(pair, Pair.listenerVelocity, course.listenerVelocity);
    pair[Pair.sourceRadius] = traits.radiusMetres;
    pair[Pair.listenerRadius] = Math.min(traits.radiusMetres, WIDEST_AT_LISTENER_METRES);
    pair[Pair.listenerClearance] = listener.clearanceMetres;
    pair[Pair.timeSeconds] = scene.clock.seconds;
    pair[Pair.speedOfSound] = conditions.speedOfSound;
    pair.set(conditions.airPerMetre, Pair.airPerMetre);
    this.writeCone(course.forwards);

    this.straight = this.pathVia(listener.position, 0, OVERHEAD);
    writeVector(pair, Pair.source, readVector(this.flight, Flight.emittedAt));
    this.pair = this.placeSource();
    this.source = readVector(this.pair, Pair.source);
    this.metres = distance(this.source, listener.position);
  }

  /** Rows of `Waypoint`, for its echoes. */
  get past(): Float64Array {
    return this.course.past;
  }

  get isAboard(): boolean {
    return this.course.isAboard;
  }

  /** The sound that goes straight to `anchor`, then `restMetres` more, and comes from `arrival` if that is any way. */
  pathVia(anchor: Vector, restMetres: number, arrival: Vector): Path {
    const { flight } = this;
    writeVector(flight, Flight.anchor, anchor);
    writeVector(flight, Flight.arrival, arrival);
    flight[Flight.restMetres] = restMetres;
    const { present, past } = this.course;
    this.scene.kernels.timeFlight(this.pair, present ?? past, flight);
    const solved = readVector(flight, Flight.arrival);
    return {
      delaySeconds: flight[Flight.delaySeconds],
      delayRate: present ? 0 : flight[Flight.delayRate],
      arrival: length(solved) > 0.5 ? solved : OVERHEAD,
      gain: readBands(flight, Flight.gain),
    };
  }

  private placeSource(): Float64Array {
    const { kernels, stage, vehicle } = this.scene;
    const { carrier, housing } = this.traits;
    // The vehicle that carries it is its room. It is left out only for what is outside the cabin, as an engine is.
    if (this.course.isAboard && carrier !== 0 && carrier === vehicle?.body) {
      const placed = placeSource(kernels, stage.world, this.pair, 0);
      const query = { point: readVector(placed, Pair.source), piece: 0, ignoredParts: placed.subarray(Pair.size) };
      if (findEnclosure(kernels, stage.world, query)) return placed;
    }
    this.pair[Pair.ignoredBody] = carrier;
    return placeSource(kernels, stage.world, this.pair, housing);
  }

  private writeCone(forwards: Vector): void {
    const { cone } = this.traits;
    this.pair.set(cone?.gain ?? [1, 1, 1], Pair.coneGain);
    if (!cone) return;
    writeVector(this.pair, Pair.coneAxis, forwards);
    this.pair[Pair.coneInnerCosine] = Math.cos(Math.max(cone.halfAngleRadians - CONE_FADE_RADIANS, 0));
    this.pair[Pair.coneOuterCosine] = Math.cos(Math.min(cone.halfAngleRadians + CONE_FADE_RADIANS, Math.PI));
  }
}
