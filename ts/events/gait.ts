// Works out when a walker's feet land.
import type { Vector } from "../acoustics/math/vector.ts";
import { nudge, type Random } from "./random.ts";

/**
 * A walking step's length, as a share of the body's height: a rule of thumb. A running step is longer, because
 * `STEP_SECONDS` limits the cadence.
 */
const STEP_PER_HEIGHT = 0.42;
/** The share by which each step's length varies. Chosen by hand: less is mechanical, and more is a limp. */
const JITTER = 0.1;
/**
 * The quickest and the slowest steps of a body 1.8 m tall, chosen by hand. Times grow as the root of the height, as a
 * pendulum's do.
 */
const STEP_SECONDS = { min: 0.25, max: 1.2 };
const USUAL_HEIGHT_METRES = 1.8;
/**
 * In body heights a second, chosen by hand. Slower is shuffling on the spot, and faster is a teleport. Neither makes
 * steps.
 */
const SPEED = { min: 0.05, max: 20 };
/**
 * A foot must rise by this share of the body's height before it can land again. Chosen by hand: less turns trembling
 * into steps, and more misses a shuffle.
 */
const LIFT_PER_HEIGHT = 0.015;

/**
 * The most distance, in steps, that counts towards the next step. Chosen by hand: more gives extra steps after a
 * sprint.
 */
const MAX_CARRIED_STEPS = 0.5;

export function quickestStepSeconds(heightMetres: number): number {
  return STEP_SECONDS.min * Math.sqrt(heightMetres / USUAL_HEIGHT_METRES);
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
    if (!(heights > SPEED.min * seconds && heights < SPEED.max * seconds)) return false;
    this.walked += heights / STEP_PER_HEIGHT;
    this.movingSeconds += seconds;
    const quickest = quickestStepSeconds(heightMetres) * this.due;
    const isOverdue = this.movingSeconds >= (quickest * STEP_SECONDS.max) / STEP_SECONDS.min;
    if ((this.walked < this.due && !isOverdue) || this.sinceSeconds < quickest) return false;
    // What is left over counts towards the next step, or the rate of the checks would lengthen it.
    this.walked = Math.min(Math.max(this.walked - this.due, 0), MAX_CARRIED_STEPS);
    this.due = 1 + nudge(this.random, JITTER);
    this.sinceSeconds = 0;
    this.movingSeconds = 0;
    return true;
  }
}

/** Detects steps from the height of one animated foot, which works however many gaits are blended. */
export class Foot {
  private isLifted = false;

  /** Heights are above the ground. Returns whether it has come down. */
  advance(footMetres: number, contactMetres: number, heightMetres: number): boolean {
    const hasLanded = this.isLifted && footMetres <= contactMetres;
    this.isLifted = !hasLanded && (this.isLifted || footMetres > contactMetres + LIFT_PER_HEIGHT * heightMetres);
    return hasLanded;
  }
}
