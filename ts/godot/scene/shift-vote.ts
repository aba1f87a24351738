// Tells a shift of the origin from things that move, by how a sample of the level and the listener have moved.
import { distance, length, type Vector } from "../../acoustics/math/vector.ts";

/**
 * A shorter step of the listener may be travel, as aboard a static body that a script moves. Chosen by hand, as more
 * than a frame at the speed of sound: with more, shorter shifts of a small level are heard.
 */
export const SMALLEST_JUMP_METRES = 20;
/**
 * When at least this many static bodies move as one and none stays, they are the level. Chosen by hand, as more than
 * the six sides of a lift.
 */
const FEWEST_IN_A_LEVEL = 8;

export interface Move {
  by: Vector;
  /** How far off that may be. */
  toleranceMetres: number;
}

/** In metres. Undefined where the origin has stayed. */
export function shiftOf(moves: Move[], listenerBy: Vector | undefined): Vector | undefined {
  let agreeing: Move[] = [];
  for (const move of moves) {
    const alike = moves.filter((it) => distance(it.by, move.by) <= it.toleranceMetres + move.toleranceMetres);
    if (alike.length > agreeing.length) agreeing = alike;
    if (2 * agreeing.length > moves.length) break;
  }
  if (2 * agreeing.length <= moves.length) return undefined;
  const { by, toleranceMetres } = agreeing.reduce((best, it) =>
    it.toleranceMetres < best.toleranceMetres ? it : best,
  );
  const metres = length(by);
  if (metres <= toleranceMetres) return undefined;
  const isWholeLevel = agreeing.length === moves.length && moves.length >= FEWEST_IN_A_LEVEL;
  const isWithListener = listenerBy && metres >= SMALLEST_JUMP_METRES && distance(listenerBy, by) < metres / 2;
  return isWholeLevel || isWithListener ? by : undefined;
}
