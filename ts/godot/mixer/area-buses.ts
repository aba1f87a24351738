// Sends a player's sound to the bus of the Area3D that it is in, as the stock player does.
import type { Vector } from "../../acoustics/math/vector.ts";
import { ChangeWatch, getterCalls } from "../../bindings/change-watch.ts";
import {
  Area3D,
  type Node,
  Node3D,
  PhysicsPointQueryParameters3D,
  type World3D,
} from "../../bindings/generated/godot.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { isInTree } from "../common/nodes.ts";
import type { Sound } from "../playback/sound.ts";

/**
 * Each sound's area is looked up once in this many physics steps. Chosen by hand: fewer cost more point queries, and
 * more switch its bus later.
 */
const STEPS_PER_ROUND = 3;
/** Areas whose bus override is checked in each step. Chosen by hand: more notice a change sooner, and take longer. */
const AREAS_PER_STEP = 256;
const OVERRIDES = getterCalls("is_overriding_audio_bus");

let query: PhysicsPointQueryParameters3D | undefined;

/** Only in a physics step. */
export function areasAt(world: World3D, position: Vector, mask: number): unknown[] {
  if (!query) {
    query = PhysicsPointQueryParameters3D.make();
    query.set_collide_with_areas(true);
    query.set_collide_with_bodies(false);
  }
  query.set_position(position);
  query.set_collision_mask(mask);
  return (world.get_direct_space_state()?.intersect_point(query) ?? []).map(({ collider }) => collider);
}

export class AreaBuses {
  readonly classNames = [Area3D.className];
  private readonly areas = new Map<InstanceId, Area3D>();
  private readonly watch = new ChangeWatch<InstanceId>();
  private readonly added = new Set<InstanceId>();
  /** The areas that override the bus. While there is none, no point queries are made. */
  private readonly overriding = new Set<InstanceId>();
  private isAnyRouted = false;
  private steps = 0;

  nodeAdded(node: Node): void {
    if (!Area3D.is(node)) return;
    this.areas.set(node.get_instance_id(), node);
    this.added.add(node.get_instance_id());
  }

  nodeRemoved(node: Node): void {
    if (!Area3D.is(node)) return;
    const id = node.get_instance_id();
    for (const holder of [this.areas, this.watch, this.added, this.overriding]) holder.delete(id);
  }

  /** In each physics step, before any sound starts. */
  step(voiced: Iterable<Sound>): void {
    if (this.areas.size === 0 && !this.isAnyRouted) return;
    for (const id of [...this.added, ...this.watch.poll(AREAS_PER_STEP / this.areas.size)]) {
      const area = this.areas.get(id) as Area3D;
      if (this.added.delete(id)) this.watch.set(id, [[area, OVERRIDES]]);
      if (area.is_overriding_audio_bus()) this.overriding.add(id);
      else this.overriding.delete(id);
    }
    if (this.overriding.size === 0 && !this.isAnyRouted) return;
    this.isAnyRouted = this.overriding.size > 0;
    let turn = this.steps++;
    for (const sound of voiced) if (turn++ % STEPS_PER_ROUND === 0 || !this.isAnyRouted) this.route(sound);
  }

  /** In a physics step. */
  route(sound: Sound): void {
    const { node, areaMask } = sound.emitter ?? {};
    const isAsked = areaMask && this.overriding.size > 0 && Node3D.is(node) && isInTree(node);
    const world = isAsked && node.get_world_3d();
    const areas = world ? areasAt(world, node.get_global_position(), areaMask) : [];
    const area = areas.find((found): found is Area3D => Area3D.is(found) && found.is_overriding_audio_bus());
    const name = area?.get_audio_bus_name();
    if (name === sound.areaBus) return;
    sound.areaBus = name;
    sound.noteChange();
  }
}
