// Follows all the EarshotFootsteps3D nodes, and lets the nearest of their steps sound.
import { distance, type Vector } from "../../acoustics/math/vector.ts";
import { nearest } from "../../events/footsteps.ts";

export interface Walker {
  readonly own: boolean;
  readonly hasFeet: boolean;
  /** Each returns where a foot has come down, in units. */
  stride(seconds: number): Vector | undefined;
  landing(): Vector | undefined;
  sound(position: Vector): void;
}

interface Step {
  walker: Walker;
  position: Vector;
}

/**
 * How often the distance walked is checked, and the window in which steps compete. Chosen by hand: less costs time for
 * each walker, and more makes the rhythm uneven.
 */
const TICK_SECONDS = 0.05;

export class FootstepTracker {
  readonly all = new Set<Walker>();
  private steps: Step[] = [];
  private sinceTickSeconds = 0;
  private seconds = 0;
  private heard: { step: Step; seconds: number; away: number }[] = [];

  note(walker: Walker, position: Vector): void {
    this.steps.push({ walker, position });
  }

  /** Call it in the physics step, where rays may be cast. The listener is in units. */
  step(seconds: number, listener: Vector, maxHeard: number): void {
    this.sinceTickSeconds += seconds;
    const isTick = this.sinceTickSeconds >= TICK_SECONDS - seconds / 2;
    for (const walker of this.all) {
      const position = walker.hasFeet ? walker.landing() : isTick ? walker.stride(this.sinceTickSeconds) : undefined;
      if (position) this.note(walker, position);
    }
    if (isTick) this.sinceTickSeconds = 0;
    const steps = this.steps.filter(({ walker }) => this.all.has(walker));
    this.steps = [];
    // A foot may land between ticks and must sound at once, so it competes with the steps of the last 50 ms.
    this.seconds += seconds;
    const recent = this.heard.filter((step) => this.seconds - step.seconds < TICK_SECONDS - seconds / 2);
    const fresh = steps.map((step) => ({
      step,
      seconds: this.seconds,
      away: step.walker.own ? 0 : distance(step.position, listener),
    }));
    this.heard = nearest([...recent, ...fresh], maxHeard, ({ away }) => away);
    for (const { step, seconds: at } of this.heard) if (at === this.seconds) step.walker.sound(step.position);
  }
}
