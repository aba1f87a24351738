import {
  CollisionShape3D,
  Earshot,
  linear_to_db,
  PhysicsMaterial,
  RigidBody3D,
  register,
  SphereShape3D,
  Vector3,
} from "godot";
import { sound } from "../audio/sound.ts";
import { type Box, contains, grown } from "../building/boxes.ts";
import { neon } from "../building/finishes.ts";
import { addMesh } from "../building/shapes.ts";
import { LAYER } from "../layers.ts";
import { add, make } from "../nodes.ts";

const RADIUS = 0.11;
const LIFE_SECONDS = 20;
/** Changes of velocity, in metres a second. */
const [FAINTEST_BOUNCE, LOUDEST_BOUNCE] = [1, 12];

export class Ball extends RigidBody3D {
  waters: Box[] = [];
  private ageSeconds = 0;
  private isAfloat = false;
  private lastVelocity = Vector3.ZERO;

  override _ready(): void {
    make<RigidBody3D>(this, {
      collision_layer: LAYER.ball,
      collision_mask: LAYER.solid | LAYER.ball,
      continuous_cd: true,
      contact_monitor: true,
      max_contacts_reported: 2,
      angular_damp: 1.5,
      physics_material_override: make(new PhysicsMaterial(), { bounce: 0.72 }),
    });
    add(this, new CollisionShape3D(), { shape: make(new SphereShape3D(), { radius: RADIUS }) });
    addMesh(this, grown([0, 0, 0, 0, 0, 0], [RADIUS, RADIUS, RADIUS]), { ...neon("#ff7a33"), glow: 0.5 }, "ball");
    this.lastVelocity = this.linear_velocity;
  }

  override _physics_process(seconds: number): void {
    const at = this.global_position;
    const jolt = this.linear_velocity.distance_to(this.lastVelocity);
    this.lastVelocity = this.linear_velocity;
    const isAfloat = this.waters.some((water) => contains(water, [at.x, at.y, at.z]));
    if (isAfloat && !this.isAfloat && this.lastVelocity.y < -2)
      sound.emit("splash", at.add(Vector3.UP.mul(0.3)), { volume_db: -8 });
    if (!isAfloat && jolt > FAINTEST_BOUNCE) {
      const [touched] = this.get_colliding_bodies();
      const volume_db = linear_to_db(Math.min(1, jolt / LOUDEST_BOUNCE));
      sound.emit("ball_bounce", at, { ...(touched && Earshot.circumstances_of(touched)), volume_db });
    }
    this.isAfloat = isAfloat;
    this.gravity_scale = isAfloat ? -0.6 : 1;
    this.linear_damp = isAfloat ? 4 : 0;
    this.ageSeconds += seconds;
    if (this.ageSeconds > LIFE_SECONDS) this.queue_free();
  }
}
register(Ball);
