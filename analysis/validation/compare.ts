// Captures a static scenario, and compares its decay, level and envelope with the reference's.
import { type CapturedPair, captureScenario } from "../capture/capture.ts";
import type { CaptureOptions } from "../capture/record.ts";
import { peakShare, type Reference, traceReference } from "../reference/reference.ts";
import type { Bounds, Scenario, TakeName, Tolerances } from "../scenario/scenario.ts";
import type { CheckOptions } from "./checks/check-result.ts";
import { withEnoughPairs } from "./enough-pairs.ts";
import { pairsNeeded } from "./envelope/continuous-decay.ts";
import { checkEnvelope, type EnvelopeCheck } from "./envelope/envelope-checks.ts";
import { envelopeOfCapture, envelopeOfEchogram, type PairEnvelope } from "./envelope/pair-envelope.ts";
import { forRepeat, meanEnvelope, repeatsNeeded } from "./envelope/repeats.ts";
import { type TailFigure, tailFigures } from "./envelope/tail-figures.ts";
import { checkFigure, type FigureCheck } from "./figure-check.ts";
import { measureCapture, measureEchogram, type PairMeasurement } from "./measure.ts";

/** The captures in one output mode, or those of the stock player. */
export interface Take {
  name: TakeName;
  /** Both in the order of the reference's echograms. */
  captures: CapturedPair[];
  measurements: PairMeasurement[];
  checks: FigureCheck[];
  tail?: TailFigure[];
}

/** Of the omni take. */
export interface EnvelopeComparison {
  /** Both are per pair. */
  reference: PairEnvelope[];
  capture: PairEnvelope[];
  checks: EnvelopeCheck[];
}

export interface Comparison {
  scenario: Scenario;
  reference: Reference;
  referenceMeasurements: PairMeasurement[];
  takes: Take[];
  envelope?: EnvelopeComparison;
  passed: boolean;
}

export interface CompareOptions extends CheckOptions {
  takes?: readonly TakeName[];
}

const UNBOUNDED: Bounds = [null, null, null];

export function takeOptions(name: TakeName): CaptureOptions {
  return name === "stock" ? { player: "stock" } : { player: "earshot", mode: name };
}

function checksOf(
  name: TakeName,
  tolerances: Tolerances,
  reference: PairMeasurement[],
  capture: PairMeasurement[],
): FigureCheck[] {
  const [decay, reflected] = {
    omni: [tolerances.lateDecayPercent, tolerances.reflectedDb],
    headphones: [tolerances.lateDecayPercent, tolerances.headphonesReflectedDb],
    stock: [UNBOUNDED, UNBOUNDED],
  }[name];
  return [
    ...checkFigure("lateDecaySeconds", reference, capture, decay),
    ...checkFigure("reflectedDb", reference, capture, reflected),
    ...checkFigure("directDb", reference, capture, UNBOUNDED),
  ];
}

/** Everything that a comparison judged, bounded or not. */
export function checksIn({ takes, envelope }: Pick<Comparison, "takes" | "envelope">): (FigureCheck | EnvelopeCheck)[] {
  return [...takes.flatMap(({ checks }) => checks), ...(envelope?.checks ?? [])];
}

/** The first trace shows how short the decay is, and a short one takes more pairs. */
async function tracedWithEnoughPairs(given: Scenario, options: CheckOptions) {
  const traced = async (scenario: Scenario) => {
    const reference = await traceReference(scenario, options);
    return { scenario, reference, envelopes: reference.echograms.flatMap((pair) => envelopeOfEchogram(pair) ?? []) };
  };
  const first = await traced(withEnoughPairs(given));
  const { envelope } = given.tolerances;
  const count = envelope ? pairsNeeded(first.envelopes, envelope.t30Percent) : 0;
  return count > first.envelopes.length ? traced(withEnoughPairs(given, count)) : first;
}

/** Of a still scenario. The addon must be built, unless the only take is the stock player's. */
export async function compareScenario(given: Scenario, options: CompareOptions = {}): Promise<Comparison> {
  const { takes: names = given.takes, ...captureOptions } = options;
  const { scenario, reference, envelopes } = await tracedWithEnoughPairs(given, options);
  const referenceMeasurements = reference.echograms.map(measureEchogram);
  const shares = reference.echograms.map(peakShare);
  const takes: Take[] = [];
  let envelope: EnvelopeComparison | undefined;
  for (const name of names) {
    const captures = await captureScenario(scenario, { ...captureOptions, ...takeOptions(name) }, shares);
    // The stock player ignores walls, so its direct sound is always there.
    const measured = (pairs: CapturedPair[]) =>
      pairs.map((pair, i) => measureCapture(pair, name === "stock" || reference.echograms[i].directIsClear));
    const measurements = measured(captures);
    const checks = checksOf(name, scenario.tolerances, referenceMeasurements, measurements);
    const tail = name === "stock" ? undefined : tailFigures(name, captures, reference.echograms);
    const take = { name, captures, measurements, checks, tail };
    takes.push(take);
    if (name !== "omni") continue;
    const envelopesOf = (pairs: CapturedPair[]) =>
      pairs.map((pair, i) => envelopeOfCapture(pair, reference.echograms[i]));
    const shots = [envelopesOf(captures)];
    const repeats = repeatsNeeded(envelopes, scenario.tolerances.envelope);
    const allMeasurements = [...measurements];
    while (shots.length < repeats) {
      const again = forRepeat(scenario, shots.length);
      const repeated = await captureScenario(again, { ...captureOptions, ...takeOptions(name) }, shares);
      shots.push(envelopesOf(repeated));
      allMeasurements.push(...measured(repeated));
    }
    // The late decay hangs on the same faint tail, so it is the mean of all shots too.
    const expected = shots.flatMap(() => referenceMeasurements);
    take.checks = checksOf(name, scenario.tolerances, expected, allMeasurements);
    const capture = captures.map((_, pair) => meanEnvelope(shots.map((shot) => shot[pair])));
    envelope = {
      reference: envelopes,
      capture,
      checks: checkEnvelope([envelopes, capture], scenario.tolerances.envelope),
    };
  }
  const passed = checksIn({ takes, envelope }).every(({ missed }) => !missed);
  return { scenario, reference, referenceMeasurements, takes, envelope, passed };
}
