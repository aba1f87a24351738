// Draws what belongs to the listener's place: escaping rays, edges and the sky fan.
import { ESCAPE_LINE_METRES } from "../../../acoustics/debug/surroundings.ts";
import { distance, readVector, type Vector } from "../../../acoustics/math/vector.ts";
import { DebugLine } from "../../../shared/layouts.ts";
import { decibels } from "../../common/rounding.ts";
import type { DebugData } from "../debug-data.ts";
import type { DrawContext } from "./drawing.ts";
import { LAYERS, type Switches } from "./layers.ts";
import { StrokeDrawing, StrokeList } from "./strokes.ts";

const PARTS = [
  { layer: "sky_fan", result: "skyPaths", pixels: 1.4 },
  { layer: "escaping_rays", result: "escapes", pixels: 1.4 },
  { layer: "edges", result: "edges", pixels: 2.4 },
] as const;
/**
 * A ray this much weaker than full strength is not drawn. This and the opacity behind walls are chosen by hand: more
 * clutters the view.
 */
const RANGE_DB = 15;
const HIDDEN_OPACITY = 0.12;
/** The sky's rays set out from within this of the listener. */
const AT_LISTENER_METRES = 0.4;

function rowsOf(strokes: Float64Array, { layer, pixels }: (typeof PARTS)[number], listener: Vector): Float32Array {
  const list = new StrokeList();
  const pen = { colour: LAYERS[layer].colour, pixels };
  const fading = { ...pen, fadesOut: true };
  for (let row = 0; row < strokes.length; row += DebugLine.stride) {
    const [from, to] = [readVector(strokes, row + DebugLine.from), readVector(strokes, row + DebugLine.to)];
    const isRay = layer !== "edges";
    const isEndless = isRay && Math.abs(distance(from, to) - ESCAPE_LINE_METRES) < 1e-3;
    const startsAtListener = isRay && distance(from, listener) < AT_LISTENER_METRES;
    list.line(isEndless ? fading : pen, from, to, decibels(strokes[row + DebugLine.strength]), startsAtListener);
  }
  return list.rows();
}

export class SurroundingsView {
  private drawing?: StrokeDrawing;
  private readonly drawn = PARTS.map((): { strokes?: Float64Array; rows?: Float32Array } => ({}));

  constructor(private readonly context: DrawContext) {}

  follow({ surroundings, running }: DebugData, switches: Switches): void {
    const isTraced = running.acoustics.frontEnd.conditions.late === "traced";
    const wanted = PARTS.map(({ layer, result }) =>
      isTraced && switches[`show_${layer}`] ? surroundings[result] : undefined,
    );
    // One a frame, since they come together.
    const index = wanted.findIndex((strokes, part) => strokes !== this.drawn[part].strokes);
    if (index >= 0) {
      const strokes = wanted[index];
      this.drawn[index] = { strokes, rows: strokes && rowsOf(strokes, PARTS[index], running.listenerPose.position) };
      this.drawing ??= new StrokeDrawing(this.context, HIDDEN_OPACITY);
      this.drawing.show(this.drawn.flatMap(({ rows }) => (rows ? [rows] : [])));
    }
    this.drawing?.setScale({ units: running.settings.units_per_metre, loudest_db: 0, range_db: RANGE_DB });
  }

  counts(): Record<string, number> {
    return Object.fromEntries(
      PARTS.map(({ layer }, index) => [layer, (this.drawn[index].strokes?.length ?? 0) / DebugLine.stride]),
    );
  }

  close(): void {
    this.drawing?.close();
  }
}
