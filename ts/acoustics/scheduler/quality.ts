// The quality settings of the simulation, and the governor that picks them. Lower quality updates less often and less
// precisely, but the room sounds the same.
import { USUAL_TICK_HZ } from "../../shared/constants.ts";

export interface Quality {
  /** The share of the rays in `TUNING` that a batch has. Fewer make the late reverb noisier while things move. */
  rayShare: number;
  tickHz: number;
  /** How many sources a tick solves. More than that take turns, the louder more often. */
  sourcesPerTick: number;
}

/**
 * Chosen by hand, so that each costs up to twice the one before. In three rooms, the settled sound of the lowest is
 * within 0.3 dB and 3.2 % of decay of the highest.
 */
export const TIERS = {
  low: { rayShare: 0.25, tickHz: 10, sourcesPerTick: 12 },
  medium: { rayShare: 0.5, tickHz: USUAL_TICK_HZ, sourcesPerTick: 12 },
  high: { rayShare: 1, tickHz: USUAL_TICK_HZ, sourcesPerTick: 20 },
} as const satisfies Record<string, Quality>;

/**
 * In the whole mix: enough for 30 sources with every reflection. In a larger crowd the faintest join the late reverb.
 * The renderer's time grows with its taps: with no limit, 256 sources cost it about twice as much.
 */
export const USUAL_TAPS = 768;

export type Tier = keyof typeof TIERS;
const TIER_NAMES = Object.keys(TIERS) as Tier[];

interface TickCost {
  seconds: number;
  tickMs: number;
  /** The renderer is short of time. */
  hasAudioPressure: boolean;
}

/**
 * A longer tick is slow. It is four fifths of a tick's period at 20 Hz. The governor's limits are chosen by
 * hand: bolder ones reach a high tier sooner, and change it more often.
 */
const SHEDDING_TICK_MS = 40;
/** Two slow ticks within so many lower the tier. One alone has most likely lost its core, or met a new level. */
const SHEDDING_TICKS = 20;
/** A shorter tick is calm. The next tier costs at most twice as much, and in a crowd about half as much again. */
const CALM_TICK_MS = SHEDDING_TICK_MS / 2;
/** The tier rises once this share of ticks have been calm for `CALM_SECONDS`. Any one tick may lose its core. */
const CALM_SHARE = 0.9;
const CALM_SECONDS = 2;
/** The tier also falls once the renderer has been short of time for this long. */
const LASTING_PRESSURE_SECONDS = 1;
/**
 * Each fall makes the wait for a rise this many times as long. Each `STABLE_SECONDS` at the top tier shortens it as
 * much.
 */
const BACK_OFF = 3;
const LONGEST_WAIT_SECONDS = 180;
const STABLE_SECONDS = 120;

export class Governor {
  changes = 0;
  private level = 0;
  private waitSeconds = CALM_SECONDS;
  private calm?: { sinceSeconds: number; ticks: number; calmTicks: number };
  private pressureSinceSeconds?: number;
  private stableSinceSeconds = 0;
  private ticksSinceSlow = Infinity;

  get tier(): Tier {
    return TIER_NAMES[this.level];
  }

  /** Call it after each tick. */
  observe({ seconds, tickMs, hasAudioPressure }: TickCost): void {
    this.pressureSinceSeconds = hasAudioPressure ? (this.pressureSinceSeconds ?? seconds) : undefined;
    const isOverloaded = ++this.ticksSinceSlow <= SHEDDING_TICKS && tickMs > SHEDDING_TICK_MS;
    if (tickMs > SHEDDING_TICK_MS) this.ticksSinceSlow = isOverloaded ? Infinity : 0;
    if (isOverloaded || seconds - (this.pressureSinceSeconds ?? seconds) >= LASTING_PRESSURE_SECONDS) {
      if (this.level > 0) this.waitSeconds = Math.min(this.waitSeconds * BACK_OFF, LONGEST_WAIT_SECONDS);
      this.pressureSinceSeconds = undefined;
      this.stableSinceSeconds = seconds;
      this.step(-1);
      return;
    }
    if (this.level === TIER_NAMES.length - 1 && seconds - this.stableSinceSeconds > STABLE_SECONDS) {
      this.waitSeconds = Math.max(this.waitSeconds / BACK_OFF, CALM_SECONDS);
      this.stableSinceSeconds = seconds;
    }
    this.calm ??= { sinceSeconds: seconds, ticks: 0, calmTicks: 0 };
    const { calm } = this;
    calm.ticks++;
    if (tickMs < CALM_TICK_MS && !hasAudioPressure) calm.calmTicks++;
    if (seconds - calm.sinceSeconds < this.waitSeconds) return;
    if (this.level < TIER_NAMES.length - 1) this.stableSinceSeconds = seconds;
    this.step(calm.calmTicks >= CALM_SHARE * calm.ticks ? 1 : 0);
  }

  private step(by: number): void {
    const level = Math.min(Math.max(this.level + by, 0), TIER_NAMES.length - 1);
    if (level !== this.level) this.changes++;
    this.level = level;
    this.calm = undefined;
  }
}
