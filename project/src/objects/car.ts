import { AnimatableBody3D, register, Vector3 } from "godot";
import { sound } from "../audio/sound.ts";
import { type Box, standing } from "../building/boxes.ts";
import { FINISH, neon, painted } from "../building/finishes.ts";
import { addCollider, addMesh } from "../building/shapes.ts";

/** Up one lane and down the other, with a half circle at each end. */
const STRAIGHT_METRES = 92;
const TURN_RADIUS = 2;
const HALF_LAP_METRES = STRAIGHT_METRES + Math.PI * TURN_RADIUS;
const [TURNING_SPEED, TOP_SPEED] = [3, 19];
const ACCELERATION = 7;

/** Its nose is its +x. */
export class Car extends AnimatableBody3D {
  /** The z of the middle of the road, whose middle is at x = 0. */
  roadZ = 0;
  drivenMetres = 0;

  override _ready(): void {
    this.sync_to_physics = false;
    const paint = painted(FINISH.iron, "#e2483d");
    const body: Box = [-2, 0.25, -0.85, 2, 0.85, 0.85];
    addCollider(this, body, paint);
    addMesh(this, body, paint);
    addMesh(this, [-1.3, 0.85, -0.76, 0.8, 1.35, 0.76], painted(FINISH.iron, "#27405c"));
    addMesh(this, [-1.36, 1.35, -0.8, 0.86, 1.42, 0.8], FINISH.trim);
    for (const z of [-0.8, 0.8]) {
      for (const x of [-1.25, 1.25]) addMesh(this, standing([x, 0, z], [0.7, 0.7, 0.32]), FINISH.iron, "ball");
      addMesh(this, standing([2, 0.55, z * 0.72], [0.06, 0.18, 0.34]), FINISH.lamp);
      addMesh(this, standing([-2, 0.58, z * 0.72], [0.06, 0.14, 0.34]), neon("#ff2a2a"));
    }
    sound.loop("engine", this, [1.2, 0.6, 0], { volume_db: -4, unit_size: 5, max_distance: 70 });
  }

  override _physics_process(seconds: number): void {
    const along = this.drivenMetres % HALF_LAP_METRES;
    const isEastbound = Math.floor(this.drivenMetres / HALF_LAP_METRES) % 2 === 0;
    const turn = Math.max(0, along - STRAIGHT_METRES) / TURN_RADIUS;
    const x = Math.min(along, STRAIGHT_METRES) - STRAIGHT_METRES / 2 + TURN_RADIUS * Math.sin(turn);
    const sign = isEastbound ? 1 : -1;
    this.position = new Vector3(sign * x, 0, this.roadZ + sign * TURN_RADIUS * Math.cos(turn));
    this.rotation = new Vector3(0, turn + (isEastbound ? 0 : Math.PI), 0);

    const fromTurn = Math.max(0, Math.min(along, STRAIGHT_METRES - along));
    this.drivenMetres += seconds * Math.min(TOP_SPEED, Math.sqrt(TURNING_SPEED ** 2 + 2 * ACCELERATION * fromTurn));
  }
}
register(Car);
