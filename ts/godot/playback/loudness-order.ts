// Sorts sounds by how loud they would be with no walls. It casts no rays, so it can sort thousands.
import type { Vector } from "../../acoustics/math/vector.ts";
import { native } from "../../bindings/native.ts";
import { DistanceCurve, SourcePoseRow } from "../../shared/layouts.ts";
import { DenseSet, removeAt } from "../common/dense-set.ts";
import type { Sound } from "./sound.ts";
import { DEFAULT_PARAMETERS, FALLOFF_EXPONENTS } from "./source-parameters.ts";

const EXPONENTS = Float64Array.from(FALLOFF_EXPONENTS);

export interface LoudnessOrder {
  /** Indices, the loudest first. */
  order: Int32Array;
  /** How many of them are within their `max_distance`. */
  inRange: number;
}

/** `curves` has a `DistanceCurve` for each node. `elsewhere` places those with a null node. Points are in units. */
export function orderByLoudness(
  nodes: (object | null)[],
  curves: Float64Array,
  listener: Vector,
  elsewhere: [index: number, position: Vector][] = [],
): LoudnessOrder {
  const poses = new Float64Array(nodes.length * SourcePoseRow.stride);
  native.readPoses(nodes as object[], poses, 1);
  for (const [index, { x, y, z }] of elsewhere) {
    poses[index * SourcePoseRow.stride + SourcePoseRow.isPlaced] = 1;
    poses.set([x, y, z], index * SourcePoseRow.stride + SourcePoseRow.position);
  }
  const order = new Int32Array(nodes.length);
  const listenerPoint = Float64Array.of(listener.x, listener.y, listener.z);
  return { order, inRange: native.orderByLoudness(poses, curves, EXPONENTS, listenerPoint, order) };
}

/** A set of sounds that can be asked for that order. */
export class LoudnessRanking {
  private readonly sounds = new DenseSet<Sound>();
  private readonly nodes: (object | null)[] = [];
  private readonly nodeless = new Set<Sound>();
  private curves = new Float64Array(16 * DistanceCurve.stride);

  get all(): readonly Sound[] {
    return this.sounds.items;
  }

  /** Call it again when the sound's parameters have changed. */
  set(sound: Sound): void {
    const { emitter } = sound;
    const index = this.sounds.add(sound);
    const node = (emitter?.isAtNode && emitter.node) || null;
    this.nodes[index] = node;
    if (!node) this.nodeless.add(sound);
    const at = index * DistanceCurve.stride;
    if (at === this.curves.length) {
      const grown = new Float64Array(2 * at);
      grown.set(this.curves);
      this.curves = grown;
    }
    const { curves } = this;
    const parameters = emitter?.parameters ?? DEFAULT_PARAMETERS;
    curves[at + DistanceCurve.model] = parameters.attenuation_model;
    curves[at + DistanceCurve.volumeDb] = parameters.volume_db;
    curves[at + DistanceCurve.unitSize] = parameters.unit_size;
    curves[at + DistanceCurve.maxDistance] = parameters.max_distance;
  }

  delete(sound: Sound): void {
    const index = this.sounds.delete(sound);
    if (index < 0) return;
    this.nodeless.delete(sound);
    removeAt(this.nodes, index);
    const last = this.nodes.length * DistanceCurve.stride;
    this.curves.copyWithin(index * DistanceCurve.stride, last, last + DistanceCurve.stride);
  }

  /** Its indices are those of `all`. A sound with no place, such as a flat one, is at the listener. */
  order(listener: Vector): LoudnessOrder {
    const elsewhere = Array.from(this.nodeless, (sound): [number, Vector] => [
      this.sounds.add(sound),
      (!sound.flags.isFlat && sound.emitter?.placement()?.origin) || listener,
    ]);
    return orderByLoudness(this.nodes, this.curves, listener, elsewhere);
  }
}
