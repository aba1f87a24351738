import { expect, test } from "vitest";
import { peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { native, packTable, Rig, type TableSpec, ticking } from "../fixture.ts";

const noise = (frames: number, random = seededRandom(1)) => Float32Array.from({ length: frames }, () => random() - 0.5);

test.each([0.05, 0.3, 0.5])(
  "a line that grows plays what a long one does, as its delay rises by %d s a second",
  (rate) => {
    const tableAt = (seconds: number): TableSpec => ({
      taps: [
        { delaySeconds: 0.01 + rate * seconds, delayRate: rate, gain: [0.5, 1, 1] },
        // Sweeps across the seams between the lines, in both directions.
        { delaySeconds: (rate * seconds * (1 + Math.sin(seconds))) / 2, gain: [1, 0.5, 0.5] },
      ],
    });
    const [grown, long] = [0.05, 5].map((firstSeconds) => {
      const rig = new Rig();
      const voice = native.playGrowing(rig.renderer, noise(8 * rig.rateHz), packTable(tableAt(0)), firstSeconds, 5);
      return rig.render(8, ticking(voice, tableAt));
    });
    expect(peakAmplitude(long)).toBeGreaterThan(0.5);
    expect(peakAmplitude(subtractAudio(grown, long))).toBeLessThan(1e-4);
  },
);

test("a jump to a delay that the line never held finds silence, and then the sound", () => {
  const rig = new Rig();
  const voice = native.playGrowing(rig.renderer, rig.tone(500, 6), packTable({ taps: [{}] }), 0.5, 5);
  rig.render(2);
  native.publishTable(voice, packTable({ timeSeconds: 2, taps: [{ delaySeconds: 1.5 }] }));
  const [, waiting, , heard] = [0.2, 0.7, 0.2, 0.5].map((seconds) => peakAmplitude(rig.render(seconds)));
  expect(waiting).toBe(0);
  expect(heard).toBeCloseTo(Math.SQRT1_2, 2);
});

test("the block in which a long line grows does not fill the new one", () => {
  // The system maps a line's pages as they are first written, and a copy of 40 s would write 3,750.
  const pagesMapped = [1, 2, 3].map(() => {
    const rig = new Rig();
    const voice = native.playGrowing(rig.renderer, rig.tone(500, 1), packTable({ taps: [{}] }), 40, 60);
    rig.render(0.1);
    native.publishTable(voice, packTable({ timeSeconds: 0.1, taps: [{ delaySeconds: 40 }] }));
    const before = process.resourceUsage().minorPageFault;
    native.renderBlock(rig.renderer);
    return process.resourceUsage().minorPageFault - before;
  });
  expect(Math.min(...pagesMapped)).toBeLessThan(100);
});
