import { CPUParticles3D, type Node, type Vector3 } from "godot";
import { neon } from "../building/finishes.ts";
import { materialOf } from "../building/materials.ts";
import { meshOf } from "../building/shapes.ts";
import { add } from "../nodes.ts";

export function scatterSparks(parent: Node, position: Vector3, direction: Vector3): void {
  const sparks = add(parent, new CPUParticles3D(), {
    position,
    direction,
    mesh: meshOf("box"),
    material_override: materialOf(neon("#ffc266")),
    amount: 14,
    lifetime: 0.45,
    one_shot: true,
    explosiveness: 1,
    spread: 60,
    initial_velocity_min: 1.5,
    initial_velocity_max: 4,
    scale_amount_min: 0.015,
    scale_amount_max: 0.045,
  });
  sparks.finished.connect(() => sparks.queue_free());
}
