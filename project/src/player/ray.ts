import { type Node, type Node3D, PhysicsRayQueryParameters3D, type Vector3 } from "godot";

export interface Hit {
  collider: Node;
  position: Vector3;
  normal: Vector3;
}

export function castRay(asker: Node3D, from: Vector3, along: Vector3, mask: number): Hit | undefined {
  const ray = PhysicsRayQueryParameters3D.create(from, from.add(along), mask);
  const hit = asker.get_world_3d()?.direct_space_state?.intersect_ray(ray);
  return hit?.collider ? (hit as Hit) : undefined;
}
