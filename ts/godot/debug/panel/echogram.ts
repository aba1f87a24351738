// Draws one source's taps by kind, and its late reverb.

import { energyAfter, onsetSecondsOf } from "../../../acoustics/debug/envelope-reading.ts";
import { MID } from "../../../acoustics/math/bands.ts";
import {
  Control,
  HorizontalAlignment,
  type Node,
  RichTextLabel,
  TextServer,
} from "../../../bindings/generated/godot.ts";
import { decibels, float } from "../../common/rounding.ts";
import { colour, type Point, pointOf, vector2, vector2Array } from "../canvas-values.ts";
import type { TrackedSound } from "../debug-data.ts";
import { gainDbOf, sharesOf, tailOf, textOfDb, textOfPercent } from "../levels.ts";
import { INK, PATH_COLOURS } from "../palette.ts";
import { added, optionButton } from "../widgets.ts";
import { type Plot, plotOf, RANGE_DB, stretch } from "./echogram-plot.ts";

/** The sizes below are chosen by hand, to fit the panel. */
const HEIGHT_PIXELS = 136;
const INSET = { left: 42, top: 6, right: 2, bottom: 30 };
const TEXT_PIXELS = 11;
const LINE_EVERY_DB = 20;
const MARKS_MS = [0, 5, 20, 50, 100, 250, 500, 1000, 2000, 4000, 8000, 16000];
const MIN_MARK_PIXELS = 26;
const SHARE = { left: 0, centre: 0.5, right: 1 };
const TEXT_BOX_PIXELS = 320;

type ShownSound = Required<Pick<TrackedSound, "name" | "report" | "volumeDb" | "isSounding">>;

export class Echogram {
  private readonly canvas: Control;
  private readonly key: RichTextLabel;
  private band = MID;
  private shown?: ShownSound;

  /** The choice of band goes in `row`. */
  constructor(parent: Node, row: Node) {
    const chooseBand = (band: number) => {
      this.band = band;
      this.update();
    };
    added(row, optionButton(["low", "mid", "high"], chooseBand), "Band").select(this.band);
    this.canvas = added(parent, Control.make(), "Echogram");
    this.canvas.set_custom_minimum_size(vector2(0, HEIGHT_PIXELS));
    this.canvas.connect("draw", () => this.draw());
    this.key = added(parent, RichTextLabel.make(), "Shares");
    this.key.set_use_bbcode(true);
    this.key.set_fit_content(true);
    this.key.set_autowrap_mode(TextServer.AUTOWRAP_WORD);
    this.key.add_theme_font_size_override("normal_font_size", TEXT_PIXELS);
    this.update();
  }

  show(tracked: TrackedSound | undefined): void {
    const report = tracked?.report;
    if ((["report", "volumeDb", "isSounding"] as const).every((key) => tracked?.[key] === this.shown?.[key])) return;
    this.shown = tracked && report && { ...tracked, report };
    this.update();
  }

  describe(): Record<string, unknown> {
    if (!this.shown) return {};
    const { name, report, volumeDb } = this.shown;
    const { taps, firstSeconds } = this.plotOf(this.shown);
    const tail = tailOf(report, this.band);
    return {
      name,
      taps: taps.map(({ kind, seconds, levelDb }) => ({
        kind,
        delay: float(firstSeconds + seconds),
        level_db: float(levelDb),
      })),
      tail_delay: float(Math.max(onsetSecondsOf(tail), report.reverb.delaySeconds)),
      tail_db: float(decibels(energyAfter(tail, -Infinity)) + gainDbOf(report, volumeDb)),
    };
  }

  private plotOf({ report, volumeDb }: ShownSound): Plot {
    return plotOf(report, this.band, gainDbOf(report, volumeDb));
  }

  private update(): void {
    const percents = this.shown && sharesOf(this.shown.report, this.band).percents;
    const entries = Object.entries(PATH_COLOURS).map(([kind, ink]) => {
      const share = percents?.find((it) => it.kind === kind);
      return `[color=${ink}]${kind}${share ? `\u00a0${textOfPercent(share.percent)}` : ""}[/color]`;
    });
    this.key.set_text(`[center]${entries.join("   ")}[/center]`);
    this.canvas.queue_redraw();
  }

  private write(text: string, x: number, y: number, side: keyof typeof SHARE, ink = INK.faint): void {
    const alignments = {
      left: HorizontalAlignment.HORIZONTAL_ALIGNMENT_LEFT,
      centre: HorizontalAlignment.HORIZONTAL_ALIGNMENT_CENTER,
      right: HorizontalAlignment.HORIZONTAL_ALIGNMENT_RIGHT,
    };
    const start = vector2(x - SHARE[side] * TEXT_BOX_PIXELS, y);
    const font = this.canvas.get_theme_default_font();
    this.canvas.draw_string(font, start, text, alignments[side], TEXT_BOX_PIXELS, TEXT_PIXELS, colour(ink));
  }

  private stroke(from: Point, to: Point, ink: string, pixels = 1): void {
    this.canvas.draw_line(vector2(from.x, from.y), vector2(to.x, to.y), colour(ink), pixels);
  }

  private draw(): void {
    const size = pointOf(this.canvas.get_size());
    const [left, right, top, bottom] = [INSET.left, size.x - INSET.right, INSET.top, size.y - INSET.bottom];
    const middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.stroke({ x: left, y: middle.y }, { x: right, y: middle.y }, INK.well, bottom - top);
    if (!this.shown) {
      this.write("No such sound is playing", middle.x, middle.y + 4, "centre");
      return;
    }
    const { spanSeconds, firstSeconds, topDb, taps, reverbCurve } = this.plotOf(this.shown);
    // Time is logarithmic, so that the early reflections have room beside a long reverb.
    const xOf = (seconds: number) =>
      left + 4 + (right - left - 4) * Math.min(stretch(seconds) / stretch(spanSeconds), 1);
    const yOf = (levelDb: number) => top + (bottom - top) * Math.min((topDb - levelDb) / RANGE_DB, 1);

    for (let levelDb = topDb; levelDb >= topDb - RANGE_DB; levelDb -= LINE_EVERY_DB) {
      this.stroke({ x: left, y: yOf(levelDb) }, { x: right, y: yOf(levelDb) }, INK.grid);
      this.write(textOfDb(levelDb), left - 4, yOf(levelDb) + 4, "right");
    }
    let lastX = -Infinity;
    for (const ms of MARKS_MS.filter((mark) => mark <= 1000 * spanSeconds)) {
      const x = xOf(ms / 1000);
      // One at the edge is written to the left of its line.
      const isAtEdge = x > right - MIN_MARK_PIXELS / 2;
      if (x - lastX < MIN_MARK_PIXELS * (isAtEdge ? 1.6 : 1)) continue;
      lastX = x;
      this.stroke({ x, y: top }, { x, y: bottom }, INK.grid);
      this.write(`${ms}`, x, bottom + 13, isAtEdge ? "right" : "centre");
    }
    this.write(`ms after the first arrival, at ${Math.round(1000 * firstSeconds)} ms`, middle.x, bottom + 27, "centre");

    this.drawReverb(
      reverbCurve.map(({ seconds, levelDb }) => ({ x: xOf(seconds), y: yOf(levelDb) })),
      bottom,
    );
    for (const { kind, seconds, levelDb } of taps.toReversed()) {
      const [x, y] = [xOf(seconds), Math.min(yOf(levelDb), bottom - 2)];
      this.stroke({ x, y: bottom }, { x, y }, PATH_COLOURS[kind], kind === "reflected" ? 1.5 : 3);
    }
    const { name, report, volumeDb, isSounding } = this.shown;
    const totalDb = decibels(sharesOf(report, this.band).total) + gainDbOf(report, volumeDb);
    this.write(
      `${name}${isSounding ? "" : " (not playing)"}  ${textOfDb(totalDb)}`,
      right - 6,
      top + 15,
      "right",
      INK.text,
    );
  }

  /** Each stretch that is above the floor is a shape of its own, so that silence before an echo shows as a gap. */
  private drawReverb(curve: Point[], bottom: number): void {
    let above: Point[] = [];
    for (const [index, point] of curve.entries()) {
      const isAbove = point.y < bottom - 0.5;
      if (isAbove && above.length === 0) above.push({ x: (curve[index - 1] ?? point).x, y: bottom });
      if (isAbove) above.push(point);
      if (above.length === 0 || (isAbove && index < curve.length - 1)) continue;
      const outline = vector2Array([...above, { x: point.x, y: bottom }]);
      if (point.x - above[0].x >= 1) {
        this.canvas.draw_colored_polygon(outline, colour(`${PATH_COLOURS.tail}50`));
        this.canvas.draw_polyline(outline, colour(PATH_COLOURS.tail), 1, true);
      }
      above = [];
    }
  }
}
