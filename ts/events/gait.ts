// When a walker's feet come down.
import type { Vector } from "../acoustics/math/vector.ts";
import { nudge, type Random } from "./random.ts";

/** A walking step is about this share of a body's height. A running one is longer, which the cadence sees to. */
const STEP_PER_HEIGHT = 0.42;
const JITTER = 0.1;
/** The quickest and the slowest steps of a body 1.8 m tall. Times grow as the root of the height, as a pendulum's do. */
const STEP_SECONDS = { least: 0.25, most: 1.2 };
const USUAL_HEIGHT_METRES = 1.8;
/** Heights a second. Slower is shuffling on the spot, and faster a teleport. */
const SPEED = { least: 0.05, most: 20 };
/** A foot must rise by this share of the body's height before it can come down again. */
const LIFT_PER_HEIGHT = 0.015;

export function quickestStepSeconds(heightMetres: number): number {
  return STEP_SECONDS.least * Math.sqrt(heightMetres / USUAL_HEIGHT_METRES);
}

/** Steps from the distance walked. */
export class Stride {
  private last?: Vector;
  /** In steps. */
  private walked: number;
  private due = 1;
  private sinceSeconds = Infinity;
  private movingSeconds = 0;

  /** It starts part of the way through a step, so that a crowd does not march. */
  constructor(private readonly random: Random) {
    this.walked = random();
  }

  /** Returns whether a foot has come down. */
  advance(position: Vector, isGrounded: boolean, seconds: number, heightMetres: number): boolean {
    const { last } = this;
    this.last = position;
    this.sinceSeconds += seconds;
    if (!last || !isGrounded) return false;
    const heights = Math.hypot(position.x - last.x, position.y - last.y, position.z - last.z) / heightMetres;
    if (!(heights > SPEED.least * seconds && heights < SPEED.most * seconds)) return false;
    this.walked += heights / STEP_PER_HEIGHT;
    this.movingSeconds += seconds;
    const quickest = quickestStepSeconds(heightMetres) * this.due;
    const isOverdue = this.movingSeconds >= (quickest * STEP_SECONDS.most) / STEP_SECONDS.least;
    if ((this.walked < this.due && !isOverdue) || this.sinceSeconds < quickest) return false;
    // What is left over counts towards the next step, or the rate of the checks would lengthen it.
    this.walked = Math.min(Math.max(this.walked - this.due, 0), 0.5);
    this.due = 1 + nudge(this.random, JITTER);
    this.sinceSeconds = 0;
    this.movingSeconds = 0;
    return true;
  }
}

/** Steps from one foot of the pose that is seen, which is the same however many gaits are blended into it. */
export class Foot {
  private isLifted = false;

  /** Heights are above the ground. Returns whether it has come down. */
  advance(footMetres: number, contactMetres: number, heightMetres: number): boolean {
    const hasLanded = this.isLifted && footMetres <= contactMetres;
    this.isLifted = !hasLanded && (this.isLifted || footMetres > contactMetres + LIFT_PER_HEIGHT * heightMetres);
    return hasLanded;
  }
}
