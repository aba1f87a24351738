// Plays the soak's game through Godot's PulseAudio driver, and searches the recording for dropouts.
import { createReadStream, readFileSync, statSync } from "node:fs";
import { failureWith } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { onPrivateSoundServer } from "../../support/setup/pulseaudio.ts";
import { type Outcome, runScript } from "../../tests/godot/scripts.ts";
import { type Dropout, DropoutDetector, PILOTS_HZ } from "./dropouts.ts";
import { StealLog } from "./steal.ts";

const RATE_HZ = 48_000;
const BYTES_PER_FRAME = 2;
/** For starting, warming up and quitting. It is generous: more only delays the report of a hang. */
const SPARE_SECONDS = 180;
const STEAL_SAMPLE_MS = 100;

export interface Soak extends Outcome {
  recordedSeconds: number;
  /** Each with the time for which a virtual machine's host kept its cores from it just then. */
  dropouts: (Dropout & { stolenMs: number })[];
  stolenMs: number;
  /** After the soak, while the game holds up the mixer on purpose. */
  plantedDropouts: Dropout[];
}

async function dropoutsIn(file: string, firstFrame: number, endFrame: number): Promise<Dropout[]> {
  const detector = new DropoutDetector(RATE_HZ);
  if (endFrame <= firstFrame) return [];
  const range = { start: firstFrame * BYTES_PER_FRAME, end: endFrame * BYTES_PER_FRAME - 1 };
  for await (const bytes of createReadStream(file, range) as AsyncIterable<Buffer>) {
    const length = bytes.length / BYTES_PER_FRAME;
    detector.add(Float32Array.from({ length }, (_, frame) => bytes.readInt16LE(frame * BYTES_PER_FRAME) / 2 ** 15));
  }
  return detector.dropouts;
}

export function playSoak(seconds: number): Promise<Soak> {
  return onPrivateSoundServer(RATE_HZ, async ({ env, recording }) => {
    // The frames that had been recorded when the game printed each mark.
    const marks: Record<string, number> = {};
    const recordedFrames = () => Math.floor(statSync(recording).size / BYTES_PER_FRAME);
    const steal = new StealLog();
    const sampling = setInterval(
      () => steal.add(recordedFrames() / RATE_HZ, readFileSync("/proc/stat", "utf8")),
      STEAL_SAMPLE_MS,
    );
    const outcome = await runScript("benchmarks/soak", {
      env,
      args: ["--audio-driver", "PulseAudio"],
      settings: { "audio/driver/mix_rate": RATE_HZ },
      userArgs: [JSON.stringify({ seconds, pilotsHz: PILOTS_HZ })],
      timeoutSeconds: seconds + SPARE_SECONDS,
      onOutput(text) {
        for (const [, name] of text.matchAll(/^MARK (\w+)$/gm)) marks[name] = recordedFrames();
        for (const [, line] of text.matchAll(/^PROGRESS (.*)$/gm)) progress(line);
      },
    }).finally(() => clearInterval(sampling));
    if (outcome.reports.driver !== "PulseAudio")
      throw failureWith("Godot could not use its PulseAudio driver. It needs libpulse", outcome.log);
    if (marks.planted === undefined) throw failureWith("Godot quit before the end of the soak", outcome.log);
    const begunSeconds = marks.begun / RATE_HZ;
    const dropouts = await dropoutsIn(recording, marks.begun, marks.ended);
    return {
      ...outcome,
      recordedSeconds: (marks.ended - marks.begun) / RATE_HZ,
      dropouts: dropouts.map((dropout) => ({
        ...dropout,
        stolenMs: steal.millisecondsRound(begunSeconds + dropout.fromSeconds, begunSeconds + dropout.untilSeconds),
      })),
      stolenMs: steal.millisecondsRound(begunSeconds, marks.ended / RATE_HZ),
      plantedDropouts: await dropoutsIn(recording, marks.ended, marks.planted),
    };
  });
}
