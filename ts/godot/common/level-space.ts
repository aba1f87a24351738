// The coordinates that the simulation works in: metres, from an origin that stays with the level when a game shifts it.
import {
  add,
  length,
  scale,
  scaling,
  subtract,
  type Transform,
  type Vector,
  vector,
  ZERO,
} from "../../acoustics/math/vector.ts";
import { native } from "../../bindings/native.ts";

/** How far a few sums of Godot's floats may be off, as a share of the largest. */
const FLOAT_ROUNDING = 2.5e-7;

class LevelSpace {
  /** Where the game's origin is in the level, in units. It is another object after each shift. */
  offset = ZERO;
  private largestShift = 0;

  /** Everything in the game has moved by this many units. */
  shift(by: Vector): void {
    this.offset = subtract(this.offset, by);
    this.largestShift = Math.max(this.largestShift, length(by));
    native.setLevelOffset(this.offset, FLOAT_ROUNDING * this.largestShift, FLOAT_ROUNDING);
  }

  /** How far shifts may have rounded a point of the level, in metres. */
  roundingAt(point: Vector, unitsPerMetre: number): number {
    if (this.largestShift === 0) return 0;
    return (FLOAT_ROUNDING * (this.largestShift + length(this.pointInGame(point, unitsPerMetre)))) / unitsPerMetre;
  }

  pointOf(inGame: Vector, unitsPerMetre: number): Vector {
    const point = this.offset === ZERO ? inGame : add(inGame, this.offset);
    return unitsPerMetre === 1 ? point : scale(point, 1 / unitsPerMetre);
  }

  transformOf(inGame: Transform, unitsPerMetre: number): Transform {
    if (unitsPerMetre === 1 && this.offset === ZERO) return inGame;
    const { x, y, z } = inGame.basis;
    const by = 1 / unitsPerMetre;
    const basis = by === 1 ? inGame.basis : { x: scale(x, by), y: scale(y, by), z: scale(z, by) };
    return { basis, origin: this.pointOf(inGame.origin, unitsPerMetre) };
  }

  pointInGame(point: Vector, unitsPerMetre: number): Vector {
    return subtract(scale(point, unitsPerMetre), this.offset);
  }

  intoGame(unitsPerMetre: number): Transform {
    return scaling(vector(unitsPerMetre, unitsPerMetre, unitsPerMetre), subtract(ZERO, this.offset));
  }

  /** Where a point of the game is now, that was given while the offset was another. */
  carried(inGame: Vector, offsetThen: Vector): Vector {
    return offsetThen === this.offset ? inGame : add(inGame, subtract(offsetThen, this.offset));
  }
}

export const levelSpace = new LevelSpace();
