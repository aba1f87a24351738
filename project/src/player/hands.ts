// Shooting, shouting, throwing and using what is in reach.
import { type Camera3D, Earshot, GeometryInstance3D, type InputEvent, Node3D, Vector3 } from "godot";
import { sound } from "../audio/sound.ts";
import type { Box } from "../building/boxes.ts";
import { FINISH, type Finish, neon, painted } from "../building/finishes.ts";
import { addMesh } from "../building/shapes.ts";
import { LAYER } from "../layers.ts";
import { add } from "../nodes.ts";
import { Ball } from "../objects/ball.ts";
import { Usable } from "../objects/usable.ts";
import { VoxelRock } from "../objects/voxel-rock.ts";
import { castRay, type Hit } from "./ray.ts";
import { scatterSparks } from "./sparks.ts";

const MOUTH_METRES = 0.15;
const REACH_METRES = 2.6;
const RANGE_METRES = 200;
const DIG_RADIUS = 1.05;
const THROW_SPEED = 11;
const KICK_RADIANS = 0.3;

const PISTOL: [Box, Finish][] = [
  [[-0.014, 0, -0.13, 0.014, 0.032, 0.02], painted(FINISH.iron, "#566074")],
  [[-0.012, -0.07, -0.02, 0.012, 0, 0.018], FINISH.wood],
  [[-0.015, 0.012, -0.11, 0.015, 0.018, -0.02], neon("#4fe0d0")],
  [[-0.003, 0.032, -0.125, 0.003, 0.04, -0.115], neon("#ff9a4d")],
];

export class Hands {
  usable?: Usable;
  private readonly pistol: Node3D;
  /** Input comes between physics steps, and rays are cast within them. */
  private readonly pending: (() => void)[] = [];

  constructor(
    private readonly eyes: Camera3D,
    private readonly waters: Box[],
  ) {
    this.pistol = add(eyes, new Node3D(), {
      position: new Vector3(0.16, -0.113, -0.185),
      scale: Vector3.ONE.mul(0.45),
    });
    for (const [box, finish] of PISTOL)
      addMesh(this.pistol, box, finish).cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF;
  }

  handle(event: InputEvent): void {
    if (event.is_action_pressed("shoot")) this.pending.push(() => this.shoot());
    if (event.is_action_pressed("shout"))
      sound.emit("shout", this.eyes.global_position.add(this.ahead.mul(MOUTH_METRES)), { own: true });
    if (event.is_action_pressed("throw")) this.pending.push(() => this.throwBall());
    if (event.is_action_pressed("use")) this.pending.push(() => this.usable?.use(this.eyes.global_position));
  }

  update(): void {
    const near = this.aim(REACH_METRES, LAYER.solid)?.collider;
    this.usable = near instanceof Usable ? near : undefined;
    for (const act of this.pending.splice(0)) act();
    this.pistol.rotation = this.pistol.rotation.mul(0.85);
  }

  private get ahead(): Vector3 {
    return this.eyes.global_basis.z.neg();
  }

  private get world(): Node3D {
    return this.eyes.get_parent()?.get_parent() as Node3D;
  }

  private aim(metres: number, mask: number): Hit | undefined {
    return castRay(this.eyes, this.eyes.global_position, this.ahead.mul(metres), mask);
  }

  private shoot(): void {
    sound.emit("shot", this.pistol.global_position, { own: true });
    this.pistol.rotation = new Vector3(KICK_RADIANS, 0, 0);
    const hit = this.aim(RANGE_METRES, LAYER.solid | LAYER.water | LAYER.ball);
    if (!hit) return;
    const { collider, position, normal } = hit;
    const before = position.add(normal.mul(0.08));
    const circumstances = Earshot.circumstances_of(collider);
    scatterSparks(this.world, before, normal);
    if (collider instanceof Ball) collider.apply_central_impulse(this.ahead.mul(6));
    if (collider instanceof VoxelRock) {
      collider.dig(position, DIG_RADIUS);
      sound.emit("dig", before);
    } else if (circumstances.surface === "water") sound.emit("splash", before, { volume_db: -10 });
    else sound.emit("impact", before, circumstances);
  }

  private throwBall(): void {
    add(this.world, new Ball(), {
      waters: this.waters,
      position: this.eyes.global_position.add(this.ahead.mul(0.15)).add(Vector3.DOWN.mul(0.2)),
      linear_velocity: this.ahead.mul(THROW_SPEED).add(Vector3.UP.mul(1.5)),
    });
  }
}
