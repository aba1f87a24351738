// `npm run probe-study`: the probe tier's bias and spread against the reference, by its rays and bounces.
// It casts them with Earshot's own kernels under Node, which meet the same boxes as the physics would.
import { MID } from "../analysis/metrics/bands.ts";
import { traceReference } from "../analysis/reference/reference.ts";
import { loadScenario } from "../analysis/scenario/load.ts";
import { SPACES, testSceneFile } from "../analysis/scenario/test-scenes.ts";
import { energyToDb, mean } from "../analysis/signal/series.ts";
import { measureEchogram } from "../analysis/validation/measure.ts";
import { SimulationFixture } from "../tests/acoustics/fixture.ts";
import { DEFAULT_CONDITIONS } from "../ts/acoustics/conditions.ts";

const SHOTS = 32;
const RAYS = [64, 128, 256, 512, 1024];
const BOUNCES = [2, 4, 8, 16];

const spaces = [];
for (const scenario of SPACES.map((name) => loadScenario(testSceneFile(name))))
  spaces.push({ scenario, reference: await traceReference(scenario) });

/** Per pair: the mean over its shots, and their standard deviation. */
const summary = (errors: number[]) => ({
  bias: mean(errors),
  spread: Math.sqrt(mean(errors.map((it) => (it - mean(errors)) ** 2))),
});
const rms = (values: number[]) => Math.sqrt(mean(values.map((value) => value ** 2)));

console.log(
  "| Rays | Bounces | Decay: bias, % | spread, % | Level: bias, dB | spread, dB | RMS of a pair's bias, dB | Worst pair, dB |",
);
console.log("|---|---|---|---|---|---|---|---|");
for (const [probeRays, probeBounces] of [
  ...RAYS.map((rays) => [rays, 4]),
  ...BOUNCES.filter((it) => it !== 4).map((it) => [128, it]),
]) {
  const [decays, levels]: ReturnType<typeof summary>[][] = [[], []];
  for (const { scenario, reference } of spaces) {
    const fixture = new SimulationFixture({
      late: "probe",
      airPerMetre: DEFAULT_CONDITIONS.airPerMetre,
      probeRays,
      probeBounces,
    });
    for (const piece of scenario.pieces) if (piece.kind === "box") fixture.box(piece.min, piece.max, piece.material);
    for (const echogram of reference.echograms) {
      const { lateDecaySeconds, reflectedDb } = measureEchogram(echogram)[MID];
      fixture.listener = echogram.receiver.position;
      const shots = Array.from({ length: SHOTS }, () => {
        fixture.frontEnd.cutListener();
        const heard = fixture.play(echogram.source.position);
        fixture.frontEnd.end(heard.id);
        return heard;
      });
      const energies = shots.map((heard) =>
        echogram.directIsClear ? heard.reflectedEnergy(MID) : heard.totalEnergy(MID),
      );
      levels.push(
        summary(energies.map((energy) => energyToDb(energy / echogram.freeFieldEnergy[MID]) - Number(reflectedDb))),
      );
      if (scenario.tolerances.lateDecayPercent[MID] && lateDecaySeconds)
        decays.push(summary(shots.map((heard) => 100 * (heard.decay(MID) / lateDecaySeconds - 1))));
    }
  }
  const biases = levels.map(({ bias }) => bias);
  const figures = [
    ...[decays, levels].flatMap((pairs) => [
      mean(pairs.map(({ bias }) => bias)),
      rms(pairs.map(({ spread }) => spread)),
    ]),
    rms(biases),
    Math.max(...biases.map(Math.abs)),
  ];
  console.log(`| ${[probeRays, probeBounces, ...figures.map((figure) => figure.toFixed(1))].join(" | ")} |`);
}
