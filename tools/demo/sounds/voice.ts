import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, filtered, highPass } from "../synth/filters.ts";
import {
  between,
  ease,
  layered,
  noise,
  RATE_HZ,
  render,
  type Samples,
  shape,
  sustainEnvelope,
} from "../synth/samples.ts";

/** Over before the cliff's echo comes. */
const SHOUT_SECONDS = 0.3;
const BREATH_SECONDS = 0.05;
/** Each glides from the vowel of "bed" to that of "bid". Chosen by hand. */
const FORMANTS = [
  { fromHz: 680, toHz: 450, q: 6, gain: 1 },
  { fromHz: 1750, toHz: 2100, q: 10, gain: 1.1 },
  { fromHz: 2600, toHz: 2800, q: 12, gain: 0.8 },
  { fromHz: 3500, toHz: 3500, q: 12, gain: 0.4 },
];

/** "Hey!": a breath, and then a voice whose pitch rises and falls. */
export function shout(random: Random): Samples {
  const pitchHz = between(random, 235, 270);
  let phase = 0;
  const folds = render(SHOUT_SECONDS, (t) => {
    const contour = 0.85 + 0.2 * ease(t / 0.1) - 0.3 * ease((t - 0.14) / 0.16);
    phase = (phase + (pitchHz * contour * between(random, 0.9, 1.1)) / RATE_HZ) % 1;
    // The slope of the airflow: it swells, and stops at once as the folds shut.
    return (phase < 0.6 ? (phase / 0.6) * (2 - (3 * phase) / 0.6) : 0) * ease((t - BREATH_SECONDS) / 0.025);
  });
  const breath = shape(noise(SHOUT_SECONDS, random), (t) => 1 - 0.8 * ease((t - BREATH_SECONDS) / 0.03));
  const source = layered([folds, 1], [breath, 0.12]);
  const formants = FORMANTS.map(({ fromHz, toHz, q, gain }): [Samples, number] => [
    filtered(
      source,
      bandPass((t) => fromHz + (toHz - fromHz) * ease((t - 0.13) / 0.14), q),
    ),
    gain,
  ]);
  return shape(filtered(layered(...formants), highPass(120)), sustainEnvelope(0.02, 0.08, SHOUT_SECONDS));
}
