// An Area3D that sends one stock player to another bus without touching its `bus`. Between uses it is on no layer.

import { isUsablePoint } from "../../acoustics/listener.ts";
import { IDENTITY } from "../../acoustics/math/vector.ts";
import { Area3D, type Node3D, PhysicsServer3D, SphereShape3D, type World3D } from "../../bindings/generated/godot.ts";
import { isInTree } from "../common/nodes.ts";
import { areasAt } from "../mixer/area-buses.ts";
import { hiddenParent } from "../runtime/step-node.ts";

const LAYERS = 32;

/** Jolt must not free a space while the area is in it, so its world is held. */
let placed: { area: Area3D; world?: World3D } | undefined;

function areaIn(world: World3D): Area3D | undefined {
  if (!placed || !isInTree(placed.area)) {
    const parent = hiddenParent();
    if (!parent) return undefined;
    const area = Area3D.make();
    area.set_collision_layer(0);
    area.set_collision_mask(0);
    area.set_monitoring(false);
    area.set_monitorable(false);
    area.shape_owner_add_shape(area.create_shape_owner(area), SphereShape3D.make());
    parent.add_child(area);
    placed = { area };
  }
  if (placed.world?.get_instance_id() !== world.get_instance_id())
    PhysicsServer3D.area_set_space(placed.area.get_rid(), world.get_space());
  placed.world = world;
  return placed.area;
}

function setLayer(area: Area3D, mask: number): void {
  area.set_collision_layer(mask);
  // Physics on its own thread queues changes until it is asked something.
  PhysicsServer3D.area_get_collision_layer(area.get_rid());
}

function setAudio(area: Area3D, overrides: boolean, reverberates: boolean): void {
  area.set_audio_bus_override(overrides);
  area.set_use_reverb_bus(reverberates);
}

/**
 * Only in a physics step. Until `end`, the area is the only one for audio at the node's place on the layer `mask`.
 * Undefined where there is no physics.
 */
export function redirectByArea(node: Node3D, busName: string): { mask: number; end(): void } | undefined {
  const [world, origin] = [node.get_world_3d(), node.get_global_position()];
  const area = world && isUsablePoint(origin) ? areaIn(world) : undefined;
  if (!world || !area) return undefined;
  /** With their bus override and their reverb bus, as the game has set them. */
  let otherAreas: [Area3D, boolean, boolean][] = [];
  const end = () => {
    for (const [otherArea, overrides, reverberates] of otherAreas) setAudio(otherArea, overrides, reverberates);
    setLayer(area, 0);
    area.set_audio_bus_override(false);
  };
  PhysicsServer3D.area_set_transform(area.get_rid(), { ...IDENTITY, origin });
  area.set_audio_bus_name(busName);
  area.set_audio_bus_override(true);
  for (let layer = LAYERS - 1; layer >= 0; layer--) {
    const mask = 2 ** layer;
    setLayer(area, mask);
    const found = areasAt(world, origin, mask).filter(
      (other): other is Area3D => Area3D.is(other) && (other.is_overriding_audio_bus() || other.is_using_reverb_bus()),
    );
    const others = found.filter((other) => other.get_instance_id() !== area.get_instance_id());
    // Godot looks at only so many areas, and on a crowded layer this one may not be among them.
    if (others.length === found.length) continue;
    otherAreas = others.map((otherArea) => [
      otherArea,
      otherArea.is_overriding_audio_bus(),
      otherArea.is_using_reverb_bus(),
    ]);
    for (const otherArea of others) setAudio(otherArea, false, false);
    return { mask, end };
  }
  end();
  return undefined;
}

/** Call it once the area's parent is gone. */
export function forgetRedirectArea(): void {
  placed = undefined;
}
