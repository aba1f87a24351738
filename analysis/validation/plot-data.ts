// Curves as a check hands them to the report, which draws them.

export interface Curve {
  /** Also its CSS class. */
  name: string;
  /** Where the first value lies; by default at 0. */
  start?: number;
  step: number;
  values: ArrayLike<number>;
}

export interface Plot {
  title: string;
  xUnit: string;
  yUnit: string;
  /** By default, both fit the curves. */
  xEnd?: number;
  yRange?: [bottom: number, top: number];
  curves: Curve[];
}
