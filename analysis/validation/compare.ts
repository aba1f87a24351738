// Captures a static scenario, and compares its decay and level with the reference's.
import { type CapturedPair, captureScenario } from "../capture/capture.ts";
import type { CaptureOptions } from "../capture/record.ts";
import { peakShare, type Reference, traceReference } from "../reference/reference.ts";
import type { Bounds, Scenario, TakeName, Tolerances } from "../scenario/scenario.ts";
import type { CheckOptions } from "./checks/check-result.ts";
import { withEnoughPairs } from "./enough-pairs.ts";
import { checkFigure, type FigureCheck } from "./figure-check.ts";
import { measureCapture, measureEchogram, type PairMeasurement } from "./measure.ts";

/** The captures in one output mode, or those of the stock player. */
export interface Take {
  name: TakeName;
  /** Both in the order of the reference's echograms. */
  captures: CapturedPair[];
  measurements: PairMeasurement[];
  checks: FigureCheck[];
}

export interface Comparison {
  scenario: Scenario;
  reference: Reference;
  referenceMeasurements: PairMeasurement[];
  takes: Take[];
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

/** Of a still scenario. The addon must be built, unless the only take is the stock player's. */
export async function compareScenario(given: Scenario, options: CompareOptions = {}): Promise<Comparison> {
  const { takes: names = given.takes, ...captureOptions } = options;
  const scenario = withEnoughPairs(given);
  const reference = await traceReference(scenario, options);
  const referenceMeasurements = reference.echograms.map(measureEchogram);
  const shares = reference.echograms.map(peakShare);
  const takes: Take[] = [];
  for (const name of names) {
    const captures = await captureScenario(scenario, { ...captureOptions, ...takeOptions(name) }, shares);
    // The stock player ignores walls, so its direct sound is always there.
    const measurements = captures.map((pair, i) =>
      measureCapture(pair, name === "stock" || reference.echograms[i].directIsClear),
    );
    const checks = checksOf(name, scenario.tolerances, referenceMeasurements, measurements);
    takes.push({ name, captures, measurements, checks });
  }
  const passed = takes.every(({ checks }) => checks.every((check) => !check.missed));
  return { scenario, reference, referenceMeasurements, takes, passed };
}
