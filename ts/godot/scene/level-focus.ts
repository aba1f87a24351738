// Where the level matters most: at the listener, along the lines from there to the sounds, and where the game has asked.

import { isUsablePoint } from "../../acoustics/listener.ts";
import { readVector, scale, type Vector } from "../../acoustics/math/vector.ts";
import { native } from "../../bindings/native.ts";
import { SourcePoseRow } from "../../shared/layouts.ts";

/** Lines that end this near each other count as one. Chosen by hand: less makes every search compare with more. */
const SPACING_METRES = 4;
/** The last lines that were asked about stay. Chosen by hand: a game may ask about hundreds, and each costs time. */
const KEPT_LINES = 8;
const NO_ROWS = new Float64Array(0);

/** All points are in the level's metres. */
export class LevelFocus {
  unitsPerMetre = 1;
  lines = native.makeFocus();
  /** Undefined while nothing listens. */
  listener?: Vector;
  private rows = NO_ROWS as Float64Array;
  private others: Vector[] = [];
  private asked: [from: Vector, to: Vector][] = [];

  get isEmpty(): boolean {
    return !this.listener && this.asked.length === 0;
  }

  get lineCount(): number {
    return this.asked.length + this.others.length + this.rows.length / SourcePoseRow.stride;
  }

  /** Any count names one of them. Undefined for a sound that is nowhere. */
  lineAt(count: number): [from: Vector, to: Vector] | undefined {
    const { asked, others, rows, listener } = this;
    const index = (count % this.lineCount) - asked.length;
    if (index < 0) return asked[index + asked.length];
    const row = (index - others.length) * SourcePoseRow.stride;
    const to =
      row < 0 ? others[index] : rows[row + SourcePoseRow.isPlaced] && readVector(rows, row + SourcePoseRow.position);
    return listener && to ? [listener, to] : undefined;
  }

  /** The sounds are the rows of `SourcePoseRow` and the other points. */
  set(listener: Vector | undefined, rows: Float64Array = NO_ROWS, others: Vector[] = []): void {
    const { unitsPerMetre } = this;
    this.lines = native.makeFocus();
    this.listener = undefined;
    [this.rows, this.others] = [rows, others];
    if (listener && isUsablePoint(listener)) {
      this.addLine(listener, listener);
      for (const point of others) this.addLine(listener, point);
      const from = scale(listener, unitsPerMetre);
      native.addPosesToFocus(this.lines, from, rows, unitsPerMetre, SPACING_METRES * unitsPerMetre);
      this.listener = listener;
    }
    for (const [from, to] of this.asked) this.addLine(from, to);
  }

  /** For a query. With no listener there is no tick to take it in. */
  ask(from: Vector, to: Vector): void {
    if (!isUsablePoint(from) || !isUsablePoint(to)) return;
    if (this.asked.push([from, to]) > KEPT_LINES) this.asked.shift();
    if (!this.listener) this.set(undefined);
  }

  addLine(from: Vector, to: Vector): void {
    const { unitsPerMetre: units } = this;
    native.addToFocus(this.lines, scale(from, units), scale(to, units), SPACING_METRES * units);
  }
}
