// The rows that the kernels list for the debug tools.
import { MAX_ORDER } from "./constants.ts";

/** Where one reflection bounces, from the listener on. */
export const BouncesRow = { count: 0, points: 1, stride: 1 + 3 * MAX_ORDER } as const;
/** A wall on the straight line, by its distances from the listener, and what its near face is made of. */
export const CrossedWallRow = { entry: 0, exit: 1, transmitted: 2, reflectance: 5, sheetMetres: 8, stride: 9 } as const;
/** A line to draw. Its strength is the share of energy that its ray has left. */
export const DebugLine = { from: 0, to: 3, strength: 6, stride: 7 } as const;
