// Draws the paths of each report, fading with their energy.

import type { PathKind } from "../../../acoustics/debug/path-recorder.ts";
import type { ReportedPath, SourceReport } from "../../../acoustics/debug/source-report.ts";
import { MID } from "../../../acoustics/math/bands.ts";
import type { Vector } from "../../../acoustics/math/vector.ts";
import { decibels } from "../../common/rounding.ts";
import { frameBudget } from "../../runtime/frame-budget.ts";
import type { TrackedSound } from "../debug-data.ts";
import { gainDbOf } from "../levels.ts";
import { PATH_COLOURS, SURROUNDING_COLOURS } from "../palette.ts";
import type { DrawContext } from "./drawing.ts";
import type { Switches } from "./layers.ts";
import { type Pen, StrokeDrawing, StrokeList } from "./strokes.ts";

const PATH_LAYERS = ["reflected", "reflection_points", "bent", "direct"] as const;
const LAYER_OF = { direct: "direct", through: "direct", bent: "bent", reflected: "reflected" } as const;

/** The first sound to arrive tells why a source is faint, so it is never faded out. */
const PENS: Record<PathKind, Pen> = {
  direct: { colour: PATH_COLOURS.direct, pixels: 5, minStrength: 0.75 },
  through: { colour: PATH_COLOURS.through, pixels: 5, minStrength: 0.75, dashPixels: 14 },
  bent: { colour: PATH_COLOURS.bent, pixels: 5, minStrength: 0.75 },
  reflected: { colour: PATH_COLOURS.reflected, pixels: 2.6 },
};
const MARKS = {
  bounce: { colour: SURROUNDING_COLOURS.points, pixels: 9 },
  corner: { colour: PATH_COLOURS.bent, pixels: 8, minStrength: 1 },
  wall: { colour: PATH_COLOURS.through, pixels: 8, minStrength: 1 },
  listener: { colour: "#ffffff", pixels: 9, minStrength: 1 },
  source: { colour: "#ffffff", pixels: 16, minStrength: 1 },
};
const RIM = { colour: "#10131a", pixels: 3 };
/** Of a path behind a wall. Chosen by hand: enough to follow it, and to tell that it is hidden. */
const HIDDEN_OPACITY = 0.45;
/** For rebuilding lines. Chosen by hand: more keeps many sounds' paths fresher, and lengthens frames. */
const MAX_MS_PER_FRAME = 1;

export const isShown = (kind: PathKind, switches: Switches) => switches[`show_${LAYER_OF[kind]}`];

/** From the listener to the source. */
export const pointsOf = ({ listener, source }: SourceReport, { corners }: ReportedPath) => [
  listener,
  ...corners,
  source,
];

interface PathStrokes {
  report: SourceReport;
  cacheKey: string;
  loudestDb: number;
  counts: number[];
  /** By layer, and then the ends. */
  rows: Float32Array[];
}

function strokesOf(report: SourceReport, volumeDb: number, switches: Switches): Omit<PathStrokes, "cacheKey"> {
  const lists = {
    reflected: new StrokeList(),
    reflection_points: new StrokeList(),
    bent: new StrokeList(),
    direct: new StrokeList(),
  };
  const marks = new StrokeList();
  const mark = (pen: Pen, at: Vector, isListener = false) => {
    marks.dot({ ...pen, colour: RIM.colour, pixels: pen.pixels + RIM.pixels }, at, 0, isListener);
    marks.dot(pen, at, 0, isListener);
  };
  mark(MARKS.source, report.source);
  mark(MARKS.listener, report.listener, true);
  const gainDb = gainDbOf(report, volumeDb);
  let loudestDb = -Infinity;
  for (const path of report.paths) {
    const { kind, corners, bounces } = path;
    const levelDb = decibels(path.energy[MID]) + gainDb;
    loudestDb = Math.max(loudestDb, levelDb);
    if (switches.show_reflection_points)
      for (let index = 0; index < bounces; index++) lists.reflection_points.dot(MARKS.bounce, corners[index], levelDb);
    if (!isShown(kind, switches)) continue;
    // By way of its walls, so that their marks are on the line wherever the listener is drawn.
    const crossings = kind === "through" ? report.walls.map(({ entry }) => entry) : corners;
    const points = pointsOf(report, { ...path, corners: crossings });
    for (let segment = 1; segment < points.length; segment++)
      lists[LAYER_OF[kind]].line(PENS[kind], points[segment - 1], points[segment], levelDb, segment === 1);
    if (kind !== "reflected") for (const point of crossings) mark(kind === "bent" ? MARKS.corner : MARKS.wall, point);
  }
  const layers = PATH_LAYERS.map((layer) => lists[layer]);
  return {
    report,
    loudestDb,
    counts: layers.map(({ count }) => count),
    rows: [...layers, marks].map((list) => list.rows()),
  };
}

export class PathView {
  private readonly drawing: StrokeDrawing;
  /** The longest unchanged first. */
  private readonly strokesBySound = new Map<TrackedSound, PathStrokes>();
  private loudestDb = 0;

  constructor(context: DrawContext) {
    this.drawing = new StrokeDrawing(context, HIDDEN_OPACITY);
  }

  follow(subjects: TrackedSound[], switches: Switches, units: number, rangeDb: number): void {
    const { strokesBySound } = this;
    const switched = PATH_LAYERS.map((layer) => switches[`show_${layer}`]).join();
    const hasTime = frameBudget.timer(MAX_MS_PER_FRAME);
    let hasChanged = false;
    for (const tracked of strokesBySound.keys())
      if (!tracked.report || !subjects.includes(tracked)) hasChanged = strokesBySound.delete(tracked);
    for (const tracked of [...subjects.filter((it) => !strokesBySound.has(it)), ...strokesBySound.keys()]) {
      const [before, cacheKey] = [strokesBySound.get(tracked), switched + tracked.volumeDb];
      if (!tracked.report || (before?.report === tracked.report && before.cacheKey === cacheKey)) continue;
      strokesBySound.delete(tracked);
      strokesBySound.set(tracked, { ...strokesOf(tracked.report, tracked.volumeDb, switches), cacheKey });
      hasChanged = true;
      if (!hasTime()) break;
    }
    if (hasChanged) {
      const all = [...strokesBySound.values()];
      this.loudestDb = Math.max(decibels(0), ...all.map(({ loudestDb }) => loudestDb));
      this.drawing.show(all[0]?.rows.flatMap((_, layer) => all.map(({ rows }) => rows[layer])) ?? []);
    }
    this.drawing.setScale({ units, loudest_db: this.loudestDb, range_db: rangeDb });
  }

  counts(): Record<string, number> {
    const all = [...this.strokesBySound.values()];
    return Object.fromEntries(
      PATH_LAYERS.map((layer, index) => [layer, all.reduce((sum, { counts }) => sum + counts[index], 0)]),
    );
  }

  close(): void {
    this.drawing.close();
  }
}
