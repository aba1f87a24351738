import { type CharacterBody3D, Earshot, EarshotFootsteps3D, linear_to_db, Vector3 } from "godot";
import { sound } from "../audio/sound.ts";
import { LAYER } from "../layers.ts";
import { add } from "../nodes.ts";
import { castRay } from "./ray.ts";

/** Sets the stride, which is 0.42 of it. A game's walk is faster than a person's, so its legs are longer. */
const STRIDING_HEIGHT = 4;
const STRIDE_METRES = 0.42 * STRIDING_HEIGHT;
/** In metres a second. */
const [SOFTEST_LANDING, HARDEST_LANDING] = [2, 6];

export class Feet {
  private readonly steps: EarshotFootsteps3D;
  private walkedMetres = 0;

  constructor(private readonly body: CharacterBody3D) {
    this.steps = add(body, new EarshotFootsteps3D(), {
      own: true,
      height: STRIDING_HEIGHT,
      collision_mask: LAYER.solid,
    });
  }

  /** Stock audio has no footsteps of its own, so there they are counted here. */
  update(seconds: number, isOnGround: boolean): void {
    this.steps.grounded = isOnGround && !sound.isStock;
    if (!isOnGround || !sound.isStock) return;
    this.walkedMetres += this.body.get_real_velocity().length() * seconds;
    if (this.walkedMetres < STRIDE_METRES) return;
    this.walkedMetres = 0;
    this.report("footstep", 0);
  }

  land(speed: number): void {
    if (speed > SOFTEST_LANDING) this.report("land", linear_to_db(Math.min(1, speed / HARDEST_LANDING)));
  }

  private report(event: string, volume_db: number): void {
    const ankles = this.body.position.add(Vector3.UP.mul(0.2));
    const ground = castRay(this.body, ankles, Vector3.DOWN, LAYER.solid);
    sound.emit(event, ankles, { ...(ground && Earshot.circumstances_of(ground.collider)), own: true, volume_db });
  }
}
