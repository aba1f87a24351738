// The first-person body: it walks, crouches, jumps and swims.
import {
  Camera3D,
  CapsuleShape3D,
  CharacterBody3D,
  CollisionShape3D,
  clampf,
  Input,
  type InputEvent,
  InputEventMouse,
  InputEventMouseMotion,
  move_toward,
  register,
  Vector3,
} from "godot";
import { sound } from "../audio/sound.ts";
import { type Box, contains } from "../building/boxes.ts";
import { LAYER } from "../layers.ts";
import { add, make, vector, type Xyz } from "../nodes.ts";
import { Feet } from "./feet.ts";
import { Hands } from "./hands.ts";

const HEIGHT = { standing: 1.8, crouching: 0.95 };
const EYES_BELOW_TOP_METRES = 0.15;
const SPEED = { walk: 3.6, sprint: 7, crouch: 1.7, swim: 2.4, jump: 4.8, stoop: 4 };
const ACCELERATION = { ground: 40, air: 10, water: 9, gravity: 13 };
const RADIANS_A_PIXEL = 0.0022;
const STEEPEST_LOOK = 1.5;
/** The body floats when the water is above this height on it. */
const CHEST_METRES = 1.25;

export class Player extends CharacterBody3D {
  waters: Box[] = [];
  hasMouse = true;
  isSubmerged = false;
  // Made in _ready: the editor constructs each class once, and a node made with it would never be freed.
  eyes!: Camera3D;
  private capsule!: CapsuleShape3D;
  private collider!: CollisionShape3D;
  private height = 0;
  private isWet = false;
  private feet!: Feet;
  private hands!: Hands;

  get prompt(): string {
    return this.hands.usable?.prompt ?? "";
  }

  override _ready(): void {
    this.collision_layer = LAYER.player;
    this.collision_mask = LAYER.solid;
    this.capsule = make(new CapsuleShape3D(), { radius: 0.3 });
    this.collider = add(this, new CollisionShape3D(), { shape: this.capsule });
    this.eyes = add(this, new Camera3D(), {
      fov: 68,
      far: 400,
      doppler_tracking: Camera3D.DOPPLER_TRACKING_PHYSICS_STEP,
    });
    this.feet = new Feet(this);
    this.hands = new Hands(this.eyes, this.waters);
    this.setHeight(HEIGHT.standing);
  }

  placeAt(feet: Xyz, facing: Xyz): void {
    this.position = vector(feet);
    this.velocity = Vector3.ZERO;
    this.turnTowards(facing);
  }

  /** By at most that angle about each axis. Returns the angle that is left. */
  turnTowards(point: Xyz, mostRadians = Math.PI): number {
    const { x, y, z } = vector(point).sub(this.eyes.global_position);
    const behind = Math.atan2(-x, -z) - this.rotation.y;
    const yaw = Math.atan2(Math.sin(behind), Math.cos(behind));
    const pitch = Math.atan2(y, Math.hypot(x, z)) - this.eyes.rotation.x;
    this.turn(clampf(yaw, -mostRadians, mostRadians), clampf(pitch, -mostRadians, mostRadians));
    return Math.max(0, Math.abs(yaw) - mostRadians, Math.abs(pitch) - mostRadians);
  }

  override _unhandled_input(event: InputEvent): void {
    if (!this.hasMouse && event instanceof InputEventMouse) return;
    if (event instanceof InputEventMouseMotion) {
      const { x, y } = event.screen_relative;
      if (Input.mouse_mode === Input.MOUSE_MODE_CAPTURED) this.turn(-x * RADIANS_A_PIXEL, -y * RADIANS_A_PIXEL);
    } else this.hands.handle(event);
  }

  override _physics_process(seconds: number): void {
    const { x, y, z } = this.position;
    const isInWater = (above: number) => this.waters.some((water) => contains(water, [x, y + above, z]));
    this.isSubmerged = isInWater(this.height - EYES_BELOW_TOP_METRES);
    if (isInWater(0.2) && !this.isWet && this.velocity.y < -2) sound.emit("splash", new Vector3(x, 0.1, z));
    this.isWet = isInWater(0.2);

    const isSwimming = isInWater(CHEST_METRES);
    this.stoop(Input.is_action_pressed("crouch") && !this.isWet, seconds);
    const fallSpeed = -this.velocity.y;
    const wasOnFloor = this.is_on_floor();
    this.velocity = isSwimming ? this.swimming(seconds) : this.walking(seconds);
    this.move_and_slide();
    if (!wasOnFloor && this.is_on_floor() && !this.isWet) this.feet.land(fallSpeed);
    this.feet.update(seconds, this.is_on_floor() && !this.isWet);
    this.hands.update();
  }

  private turn(yaw: number, pitch: number): void {
    this.rotate_y(yaw);
    this.eyes.rotation = new Vector3(clampf(this.eyes.rotation.x + pitch, -STEEPEST_LOOK, STEEPEST_LOOK), 0, 0);
  }

  private inputDirection(): Vector3 {
    const { x, y } = Input.get_vector("left", "right", "forward", "back");
    return new Vector3(x, 0, y);
  }

  private walking(seconds: number): Vector3 {
    const gait = this.height < HEIGHT.standing ? "crouch" : Input.is_action_pressed("sprint") ? "sprint" : "walk";
    const { x, y, z } = this.velocity;
    const grip = this.is_on_floor() ? ACCELERATION.ground : ACCELERATION.air;
    const level = new Vector3(x, 0, z).move_toward(
      this.basis.mul(this.inputDirection()).mul(SPEED[gait]),
      grip * seconds,
    );
    const isJumping = this.is_on_floor() && Input.is_action_just_pressed("jump");
    if (isJumping) sound.emit("jump", this.position.add(Vector3.UP), { own: true });
    return new Vector3(level.x, isJumping ? SPEED.jump : y - ACCELERATION.gravity * seconds, level.z);
  }

  private swimming(seconds: number): Vector3 {
    const rise = Input.get_axis("crouch", "jump");
    // A kick against the pool's side, strong enough to climb out.
    if (rise > 0 && !this.isSubmerged && this.is_on_wall()) return new Vector3(0, SPEED.jump * 1.4, 0);
    const stroke = this.eyes.global_basis.mul(this.inputDirection()).add(Vector3.UP.mul(rise || 0.2));
    return this.velocity.move_toward(stroke.mul(SPEED.swim), ACCELERATION.water * seconds);
  }

  private stoop(isCrouching: boolean, seconds: number): void {
    const height = move_toward(this.height, isCrouching ? HEIGHT.crouching : HEIGHT.standing, SPEED.stoop * seconds);
    const isBlocked =
      height > this.height && this.test_move(this.global_transform, Vector3.UP.mul(height - this.height));
    if (height !== this.height && !isBlocked) this.setHeight(height);
  }

  private setHeight(height: number): void {
    this.height = height;
    this.capsule.height = height;
    this.collider.position = new Vector3(0, height / 2, 0);
    this.eyes.position = new Vector3(0, height - EYES_BELOW_TOP_METRES, 0);
  }
}
register(Player);
