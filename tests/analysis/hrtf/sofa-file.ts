// Writes small SOFA files of a made-up head, whose cues are known exactly.
import { type Direction, sphereDirections } from "../../../analysis/hrtf/directions.ts";

export interface Head {
  /** For a source straight to the right. Both shrink with the direction's rightward part. */
  shadowDb: number;
  lagSeconds: number;
  /** What both ears gain from straight ahead, and lose from straight behind. */
  frontDb: number;
}

export const HEAD: Head = { shadowDb: 12, lagSeconds: 0.0006, frontDb: 3 };

interface Variable {
  shape: number[];
  data: Float64Array | Float32Array | Int32Array;
  attributes?: Record<string, string>;
}

export interface Sofa {
  attributes: Record<string, string>;
  variables: Record<string, Variable>;
}

export interface Session {
  head?: (measurement: number) => Head;
  directions?: Direction[];
  metres?: (measurement: number) => number;
  rateHz?: number;
  seconds?: number;
  onsetSeconds?: (measurement: number) => number;
  /** The responses begin together, and Data.Delay holds their lag. */
  hasDelaysApart?: boolean;
  isRightFirst?: boolean;
}

export function rows(values: number[][], attributes?: Record<string, string>): Variable {
  return { shape: [values.length, values[0].length], data: Float64Array.from(values.flat()), attributes };
}

/** In SOFA's axes. */
export function cartesian([x, y, z]: Direction): number[] {
  return [-z, -x, y];
}

export function azimuthDegrees([x, , z]: Direction): number {
  return (Math.atan2(-x, -z) * 180) / Math.PI;
}

/** A sinc under Hann's window. */
function pulseAt(distance: number): number {
  if (Math.abs(distance) >= 8) return 0;
  return distance === 0
    ? 1
    : (Math.sin(Math.PI * distance) / (Math.PI * distance)) * Math.cos((distance * Math.PI) / 16) ** 2;
}

export const DIRECTIONS: Direction[] = [[1, 0, 0], [-1, 0, 0], [0, 0, -1], [0, 0, 1], ...sphereDirections(200)];

export function measure(session: Session = {}): Sofa {
  const { head = () => HEAD, directions = DIRECTIONS, metres = () => 1.5, rateHz = 48000 } = session;
  const { seconds = 0.004, onsetSeconds = () => 0.0015, hasDelaysApart = false, isRightFirst = false } = session;
  const frames = Math.round(seconds * rateHz);
  const responses = new Float64Array(directions.length * 2 * frames);
  const delays = directions.map(([x, , z], i) =>
    (isRightFirst ? [0.5, -0.5] : [-0.5, 0.5]).map((side, ear) => {
      const { shadowDb, lagSeconds, frontDb } = head(i);
      const gain = 10 ** ((side * x * shadowDb - z * frontDb) / 20);
      const arrival = (onsetSeconds(i) - side * x * lagSeconds) * rateHz;
      const row = responses.subarray((2 * i + ear) * frames, (2 * i + ear + 1) * frames);
      row.set(row.map((_, frame) => gain * pulseAt(frame - (hasDelaysApart ? 0 : arrival))));
      return arrival;
    }),
  );
  const positions = directions.map((to, i) => [azimuthDegrees(to), (Math.asin(to[1]) * 180) / Math.PI, metres(i)]);
  return {
    attributes: { Conventions: "SOFA", SOFAConventions: "SimpleFreeFieldHRIR", DataType: "FIR" },
    variables: {
      "Data.IR": { shape: [directions.length, 2, frames], data: responses },
      "Data.SamplingRate": { shape: [1], data: Float64Array.of(rateHz) },
      "Data.Delay": rows(hasDelaysApart ? delays : [[0, 0]]),
      SourcePosition: rows(positions, { Type: "spherical", Units: "degree, degree, metre" }),
      ReceiverPosition: { shape: [2, 3, 1], data: Float64Array.of(0, 0.09, 0, 0, -0.09, 0) },
    },
  };
}

export async function writeSofa(path: string, { attributes, variables }: Sofa): Promise<string> {
  const hdf5 = await import("h5wasm/node");
  await hdf5.ready;
  const file = new hdf5.File(path, "w");
  for (const [name, text] of Object.entries(attributes)) file.create_attribute(name, text);
  for (const [name, { shape, data, attributes: own = {} }] of Object.entries(variables)) {
    const dataset = file.create_dataset({ name, data, shape });
    for (const [key, text] of Object.entries(own)) dataset.create_attribute(key, text);
  }
  file.close();
  return path;
}
