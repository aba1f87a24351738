// Departures from true delays: a weaker or stronger Doppler effect, and sound without travel time.
import { Tap, TapTable } from "../shared/layouts.ts";
import type { Path } from "./encounter.ts";

/** The last table's delays, by tap key. */
export interface DopplerState {
  keys: number[];
  trueSeconds: number[];
  heardSeconds: number[];
}

/** Heard delays drift from the true ones. Past these limits they are reset, with a crossfade. */
const MOST_LAG_SECONDS = 0.5;
const MOST_ECHO_DRIFT_SECONDS = 0.1;
const STRAIGHT_KEY = -1;

export function newDopplerState(): DopplerState {
  return { keys: [], trueSeconds: [], heardSeconds: [] };
}

/** Where a table holds each key, delay and rate. The tail's key is made negative, apart from the taps'. */
function delaysIn(table: Float64Array): { key: number; delayAt: number; rateAt: number }[] {
  const taps = Array.from({ length: table[TapTable.tapCount] }, (_, index) => {
    const row = TapTable.taps + index * Tap.stride;
    return { key: table[row + Tap.key], delayAt: row + Tap.delaySeconds, rateAt: row + Tap.delayRate };
  });
  return [
    ...taps,
    { key: -2 - table[TapTable.lateKey], delayAt: TapTable.lateOnsetSeconds, rateAt: TapTable.lateOnsetRate },
  ];
}

/** Makes the straight path instant. Its Doppler effect is then the returned factor on the voice's pitch. */
export function removeTravelTime(table: Float64Array, straight: Path, strength: number): number {
  for (const { delayAt, rateAt } of delaysIn(table)) {
    table[delayAt] = Math.max(0, table[delayAt] - straight.delaySeconds);
    table[rateAt] -= straight.delayRate;
  }
  return Math.min(Math.max(1 - strength * straight.delayRate, 0.5), 2);
}

/** Makes each delay change `strength` times as fast. False where they have drifted too far, and it changed nothing. */
export function scaleDoppler(
  state: DopplerState,
  table: Float64Array,
  straightSeconds: number,
  strength: number,
): boolean {
  const glide = (key: number, seconds: number, lagOfNew: number) => {
    const index = state.keys.indexOf(key);
    return index < 0
      ? Math.max(0, seconds + lagOfNew)
      : state.heardSeconds[index] + strength * (seconds - state.trueSeconds[index]);
  };
  const delays = delaysIn(table);
  const lag = glide(STRAIGHT_KEY, straightSeconds, 0) - straightSeconds;
  const trueSeconds = delays.map(({ delayAt }) => table[delayAt]);
  const heardSeconds = delays.map(({ key }, index) => glide(key, trueSeconds[index], lag));
  const isAstray = (heard: number, index: number) =>
    heard < 0 || Math.abs(heard - trueSeconds[index] - lag) > MOST_ECHO_DRIFT_SECONDS;
  if (Math.abs(lag) > MOST_LAG_SECONDS || heardSeconds.some(isAstray)) return false;

  for (const [index, { delayAt, rateAt }] of delays.entries()) {
    table[delayAt] = heardSeconds[index];
    table[rateAt] = Math.min(Math.max(table[rateAt] * strength, -1), 0.5);
  }
  state.keys = [...delays.map(({ key }) => key), STRAIGHT_KEY];
  state.trueSeconds = [...trueSeconds, straightSeconds];
  state.heardSeconds = [...heardSeconds, straightSeconds + lag];
  return true;
}
