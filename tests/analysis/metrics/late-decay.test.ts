import { test } from "vitest";
import { ENGINE_BANDS } from "../../../analysis/metrics/bands.ts";
import { lateDecaySeconds, lateEnergies } from "../../../analysis/metrics/late-decay.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { expectWithinPercent } from "../../within.ts";

test.each([-60, -70, -80])("a noise floor at %d dB that fades at the end is not taken for decay", (floorDb) => {
  const [rateHz, decaySeconds, band] = [24000, 0.3, ENGINE_BANDS[2]];
  for (let seed = 1; seed <= 8; seed++) {
    const random = seededRandom(seed);
    const samples = new Float32Array(3 * rateHz).map((_, frame) => {
      const seconds = frame / rateHz;
      const noiseDb = floorDb - (seconds > 2.5 ? 18 : 0);
      return (random() - 0.5) * 10 ** ((-3 * seconds) / decaySeconds) + (random() - 0.5) * 10 ** (noiseDb / 20);
    });
    const [energy] = lateEnergies({ rateHz, channels: [samples] }, 0, [band]);
    expectWithinPercent(lateDecaySeconds(energy, band, rateHz), decaySeconds, 5);
  }
});

test("bass that rings on after a steady, faint treble has ended is not taken for a fade-out", () => {
  const [rateHz, decaySeconds, band] = [24000, 1.4, ENGINE_BANDS[0]];
  const random = seededRandom(1);
  const samples = new Float32Array(1.8 * rateHz).map((_, frame) => {
    const seconds = frame / rateHz;
    const bass = Math.sin(2 * Math.PI * 100 * seconds) * 10 ** ((-3 * seconds) / decaySeconds);
    return bass + (random() - 0.5) * (seconds < 0.08 ? 0.3 : seconds < 0.95 ? 0.003 : 0);
  });
  const [energy] = lateEnergies({ rateHz, channels: [samples] }, 0, [band]);
  expectWithinPercent(lateDecaySeconds(energy, band, rateHz), decaySeconds, 5);
});
