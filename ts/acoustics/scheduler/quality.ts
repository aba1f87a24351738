// The levers of the simulation, and the governor that sets them. Each adds noise or staleness, never another sound.

export interface Quality {
  /** Of the rays that the tuning names: fewer make the tail noisier while things move. */
  rayShare: number;
  tickHz: number;
  /** How many sources a tick solves. More than that take turns, the louder more often. */
  sourcesPerTick: number;
}

export const TIERS = {
  low: { rayShare: 0.25, tickHz: 10, sourcesPerTick: 8 },
  medium: { rayShare: 0.5, tickHz: 20, sourcesPerTick: 12 },
  high: { rayShare: 1, tickHz: 20, sourcesPerTick: 20 },
} as const satisfies Record<string, Quality>;

/** In the whole mix: enough for 30 sources with every echo. The faintest echoes of a larger crowd join their tails. */
export const USUAL_TAPS = 768;

export type Tier = keyof typeof TIERS;
const TIER_NAMES = Object.keys(TIERS) as Tier[];

export interface TickCost {
  seconds: number;
  tickMs: number;
  /** The renderer is short of time. */
  hasAudioPressure: boolean;
}

const SHEDDING_TICK_MS = 40;
/** The next tier costs up to twice as much, and must not come near shedding. */
const CALM_TICK_MS = 15;
/** Calm is this share of calm ticks, since any one may lose its core. */
const CALM_SHARE = 0.9;
const CALM_SECONDS = 2;
const LASTING_PRESSURE_SECONDS = 1;
/** Each shedding makes the way back this many times as long, and each stretch of peace as much shorter. */
const BACK_OFF = 3;
const LONGEST_WAIT_SECONDS = 180;
const PEACE_SECONDS = 120;

export class Governor {
  changes = 0;
  private level = 0;
  private waitSeconds = CALM_SECONDS;
  private calm?: { sinceSeconds: number; ticks: number; calmTicks: number };
  private pressedSinceSeconds?: number;
  private peaceSinceSeconds = 0;

  get tier(): Tier {
    return TIER_NAMES[this.level];
  }

  /** Call it after each tick. */
  observe({ seconds, tickMs, hasAudioPressure }: TickCost): void {
    this.pressedSinceSeconds = hasAudioPressure ? (this.pressedSinceSeconds ?? seconds) : undefined;
    if (tickMs > SHEDDING_TICK_MS || seconds - (this.pressedSinceSeconds ?? seconds) >= LASTING_PRESSURE_SECONDS) {
      if (this.level > 0) this.waitSeconds = Math.min(this.waitSeconds * BACK_OFF, LONGEST_WAIT_SECONDS);
      this.pressedSinceSeconds = undefined;
      this.peaceSinceSeconds = seconds;
      this.step(-1);
      return;
    }
    if (this.level === TIER_NAMES.length - 1 && seconds - this.peaceSinceSeconds > PEACE_SECONDS) {
      this.waitSeconds = Math.max(this.waitSeconds / BACK_OFF, CALM_SECONDS);
      this.peaceSinceSeconds = seconds;
    }
    this.calm ??= { sinceSeconds: seconds, ticks: 0, calmTicks: 0 };
    const { calm } = this;
    calm.ticks++;
    if (tickMs < CALM_TICK_MS && !hasAudioPressure) calm.calmTicks++;
    if (seconds - calm.sinceSeconds < this.waitSeconds) return;
    if (this.level < TIER_NAMES.length - 1) this.peaceSinceSeconds = seconds;
    this.step(calm.calmTicks >= CALM_SHARE * calm.ticks ? 1 : 0);
  }

  private step(by: number): void {
    const level = Math.min(Math.max(this.level + by, 0), TIER_NAMES.length - 1);
    if (level !== this.level) this.changes++;
    this.level = level;
    this.calm = undefined;
  }
}
