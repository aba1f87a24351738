// Where the game is heard from, and which way the ears face.

import {
  compose,
  isFiniteVector,
  rigidPart,
  type Transform,
  type Vector,
  vector,
  writeVector,
  ZERO,
} from "../../acoustics/math/vector.ts";
import { AudioListener3D, Camera3D, type Node3D, OS } from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { levelSpace } from "../common/level-space.ts";
import { isInTree } from "../common/nodes.ts";
import { ListenerFinder } from "./listener-finder.ts";
import { OpenTrack } from "./opentrack.ts";

/** What the game has set on the singleton, which it may do before anything plays. */
export const listenerOverrides: { listener: Node3D | null; traceFrom: Node3D | null; headRotation: Vector } = {
  listener: null,
  traceFrom: null,
  headRotation: ZERO,
};

/** In Godot's order: yaw, then pitch, then roll. */
function turnedBy(pose: Transform, { x: pitch, y: yaw, z: arrays }: Vector): Transform {
  if (pitch === 0 && yaw === 0 && arrays === 0) return pose;
  const [cy, sy, cx, sx, cz, sz] = [yaw, pitch, arrays].flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
  const bases = [
    { x: vector(cy, 0, -sy), y: vector(0, 1, 0), z: vector(sy, 0, cy) },
    { x: vector(1, 0, 0), y: vector(0, cx, sx), z: vector(0, -sx, cx) },
    { x: vector(cz, sz, 0), y: vector(-sz, cz, 0), z: vector(0, 0, 1) },
  ];
  return bases.reduce((turned, basis) => compose(turned, { basis, origin: ZERO }), pose);
}

export class ListenerPose {
  readonly finder = new ListenerFinder();
  /** Right, up and back. */
  readonly axes = new Float32Array([1, 0, 0, 0, 1, 0, 0, 0, 1]);
  /** What paths are traced from. Undefined while nothing listens. */
  node?: Node3D;
  /** In the level's metres. */
  position = ZERO;
  /** Whether `doppler_tracking` is on, on the camera or `AudioListener3D`. */
  tracksDoppler = false;
  private id?: InstanceId;
  private tracker?: OpenTrack;
  private readonly isServer = OS.has_feature("dedicated_server");

  /** Returns whether the listener is another node than before. */
  follow(settings: Settings, seconds: number): boolean {
    const facing = this.isServer ? undefined : this.finder.find(listenerOverrides.listener);
    this.node =
      facing && listenerOverrides.traceFrom && isInTree(listenerOverrides.traceFrom)
        ? listenerOverrides.traceFrom
        : facing;
    if (!facing || !this.node) return false;
    this.tracksDoppler =
      (Camera3D.is(facing) || AudioListener3D.is(facing)) &&
      facing.get_doppler_tracking() !== Camera3D.DOPPLER_TRACKING_DISABLED;
    const pose = rigidPart(facing.get_global_transform());
    const { basis } = turnedBy(turnedBy(pose, listenerOverrides.headRotation), this.trackedRotation(settings, seconds));
    if (isFiniteVector(basis.y)) {
      writeVector(this.axes, 0, basis.x);
      writeVector(this.axes, 3, basis.y);
      writeVector(this.axes, 6, basis.z);
    }
    const origin = this.node === facing ? pose.origin : this.node.get_global_position();
    this.position = levelSpace.pointOf(origin, settings.units_per_metre);
    const before = this.id;
    this.id = this.node.get_instance_id();
    return before !== undefined && before !== this.id;
  }

  close(): void {
    this.tracker?.close();
    this.tracker = undefined;
  }

  private trackedRotation({ opentrack, opentrack_port: port }: Settings, seconds: number): Vector {
    if (this.tracker && (!opentrack || this.tracker.port !== port)) this.close();
    if (opentrack) this.tracker ??= new OpenTrack(port);
    return this.tracker?.rotationAt(seconds) ?? ZERO;
  }
}
