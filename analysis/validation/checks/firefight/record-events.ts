// Records a game that plays events from a bank of synthetic recordings.
import { DEFAULT_RATE_HZ } from "../../../capture/movie.ts";
import type { GameCall } from "../../../capture/plan.ts";
import { type RecordedRuns, recordRuns } from "../../../capture/record.ts";
import { pairsOf, type Scenario } from "../../../scenario/scenario.ts";
import { encodeWav } from "../../../signal/wav.ts";
import type { CheckOptions } from "../check-result.ts";

export const NO_NUDGES = { pitch_nudge: 0, volume_nudge_db: 0 };

export interface EventRun {
  seconds: number;
  hasLevel: boolean;
  calls: GameCall[];
}

export const call = (atSeconds: number, method: string, ...values: unknown[]): GameCall => ({
  atSeconds,
  method,
  values,
});
export const rateOf = ({ rateHz = DEFAULT_RATE_HZ }: CheckOptions) => rateHz;

export function samplesOf(seconds: number, rateHz: number, sampleAt: (seconds: number) => number): Float32Array {
  return Float32Array.from({ length: Math.round(seconds * rateHz) }, (_, frame) => sampleAt(frame / rateHz));
}

/** It swells and fades, so that it has no click of its own. */
export function swell(hz: number, seconds: number, rateHz: number): Float32Array {
  return samplesOf(
    seconds,
    rateHz,
    (at) => 0.5 * Math.sin((Math.PI * at) / seconds) ** 2 * Math.sin(2 * Math.PI * hz * at),
  );
}

/** `recordings` are channels by file name. The listener is at the scenario's first receiver. */
export function recordEvents(
  scenario: Scenario,
  eventRuns: EventRun[],
  content: { bank: object; recordings: Record<string, Float32Array[]> },
  options: CheckOptions,
): Promise<RecordedRuns> {
  const [{ receiver }] = pairsOf(scenario);
  const wavs = Object.entries(content.recordings).map(([name, channels]) => [
    name,
    encodeWav({ rateHz: rateOf(options), channels }, "16"),
  ]);
  const files = { ...Object.fromEntries(wavs), "bank.json": JSON.stringify({ version: 1, ...content.bank }) };
  const runs = eventRuns.map((run, index) => ({
    ...run,
    receiver,
    forwards: [0, 0, -1] as [number, number, number],
    sounds: [],
    calls: index === 0 ? [call(0, "call_earshot", "load_bank", ["res://bank.json"]), ...run.calls] : run.calls,
  }));
  return recordRuns(scenario, runs, { ...options, files });
}
