// Reads a SOFA file (AES69) of the convention SimpleFreeFieldHRIR.
import { UserError } from "../../support/user-error.ts";
import { type Container, withContainer } from "./hdf5.ts";
import { readSourcePositions, type SourcePosition } from "./positions.ts";

export interface MeasuredHrir {
  samples: Float64Array;
  /** The time of the first sample. */
  delayFrames: number;
}

export interface HrirPair extends SourcePosition {
  ears: MeasuredHrir[];
}

export interface MeasuredSet {
  rateHz: number;
  measurements: HrirPair[];
}

const CONVENTION = "SimpleFreeFieldHRIR";
const RATES_HZ = [8000, 768000];

function checkConvention(path: string, file: Container): void {
  const convention = file.attribute("SOFAConventions");
  if (convention.toLowerCase() === CONVENTION.toLowerCase()) return;
  if (convention === "") throw new UserError(`${path} lacks SOFAConventions: it is damaged, or HDF5 of another kind.`);
  throw new UserError(
    `${path} follows the convention ${convention}. Earshot reads ${CONVENTION}: impulse responses of two ears in a free field. Export or download the set in that form.`,
  );
}

function readRateHz(path: string, file: Container): number {
  const rates = [...new Set(Array.from(file.variable("Data.SamplingRate")?.values ?? []))];
  if (rates.length === 0) throw new UserError(`${path} lacks Data.SamplingRate.`);
  if (rates.length > 1) throw new UserError(`${path} has several sample rates: ${rates.slice(0, 3).join(", ")} Hz.`);
  if (!(rates[0] >= RATES_HZ[0] && rates[0] <= RATES_HZ[1]))
    throw new UserError(`${path}: Data.SamplingRate is ${rates[0]}, and should be ${RATES_HZ.join(" to ")} Hz.`);
  return rates[0];
}

function readSet(path: string, file: Container): MeasuredSet {
  checkConvention(path, file);
  const responses = file.variable("Data.IR");
  if (!responses) throw new UserError(`${path} lacks Data.IR.`);
  const [count, earCount, frames] = responses.shape;
  if (responses.shape.length !== 3 || earCount !== 2 || count * frames === 0)
    throw new UserError(`${path}: Data.IR is ${responses.shape.join(" × ")}, and should be directions × 2 × frames.`);
  const delays = file.variable("Data.Delay")?.values ?? [0];
  if (![1, 2, 2 * count].includes(delays.length))
    throw new UserError(`${path}: Data.Delay has ${delays.length} values, and should be ${count} × 2 or 1 × 2.`);

  const samples = responses.values instanceof Float64Array ? responses.values : Float64Array.from(responses.values);
  const measurements = readSourcePositions(path, file, count).map((place, i) => ({
    ...place,
    ears: [2 * i, 2 * i + 1].map((row) => ({
      samples: samples.subarray(row * frames, (row + 1) * frames),
      delayFrames: delays[row % delays.length],
    })),
  }));
  return { rateHz: readRateHz(path, file), measurements };
}

/** As the file has it: the ears in either order, at any distances, and with whatever was lost in measuring. */
export function readSofa(path: string): Promise<MeasuredSet> {
  return withContainer(path, (file) => readSet(path, file));
}
