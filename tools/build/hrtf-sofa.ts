import { UserError } from "../user-error.ts";

/** In the head's frame: x right, y up, z back. */
export type Direction = [number, number, number];

export interface MeasuredSet {
  rateHz: number;
  directions: Direction[];
  /** Per direction: left, right. */
  responses: Float64Array[][];
}

/** Reads a SimpleFreeFieldHRIR file whose sources are in spherical coordinates. */
export async function readSofa(path: string): Promise<MeasuredSet> {
  const hdf5 = await import("h5wasm/node");
  await hdf5.ready;
  const file = new hdf5.File(path, "r");
  const read = (name: string) => {
    const dataset = file.get(name);
    if (!(dataset instanceof hdf5.Dataset)) throw new UserError(`${path} is no SOFA file of HRIRs: it lacks ${name}.`);
    return { shape: dataset.shape ?? [], values: Float64Array.from(dataset.value as ArrayLike<number>) };
  };
  try {
    const { shape, values } = read("Data.IR");
    const [count, , frames] = shape;
    const positions = read("SourcePosition").values;
    const directions = Array.from({ length: count }, (_, i): Direction => {
      // SOFA's azimuth runs from the front to the left.
      const [azimuth, elevation] = [positions[3 * i], positions[3 * i + 1]].map((degrees) => (degrees * Math.PI) / 180);
      return [-Math.sin(azimuth) * Math.cos(elevation), Math.sin(elevation), -Math.cos(azimuth) * Math.cos(elevation)];
    });
    const responses = directions.map((_, i) =>
      [0, 1].map((ear) => values.subarray((2 * i + ear) * frames, (2 * i + ear + 1) * frames)),
    );
    return { rateHz: read("Data.SamplingRate").values[0], directions, responses };
  } finally {
    file.close();
  }
}
