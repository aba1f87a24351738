// Says in words why each of the loudest sounds is heard as it is.
import type { SourceReport } from "../../../acoustics/debug/source-report.ts";
import { add, distance, scale, type Vector } from "../../../acoustics/math/vector.ts";
import { decibels } from "../../common/rounding.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Heard } from "../debug-data.ts";
import { gainDbOf, MID_BAND, sharesOf, textOfDb, textOfPercent } from "../levels.ts";
import { INK, PATH_COLOURS } from "../palette.ts";
import type { Switches } from "./layers.ts";
import { nameOfWall } from "./material-names.ts";

export interface Caption {
  /** In metres. */
  at: Vector;
  text: string;
  colour: string;
  /** A name stands over its point, and all else hangs under it. */
  isName?: boolean;
}

const MOST_NAMED = 6;
/** Of those, this many have their walls and edges priced. */
const MOST_EXPLAINED = 2;
const LEAST_PERCENT = 3;
/** Figures that changed with every tick could not be read. */
const REFRESH_SECONDS = 0.19;

function obstaclesOf(report: SourceReport, switches: Switches, { level }: Runtime): Caption[] {
  const { paths, walls, listener, source, occludedShare, transmittedEnergy, diffractedEnergy } = report;
  const captions: Caption[] = [];
  const say = (at: Vector, what: string, energy: number, colour: string) =>
    captions.push({ at, text: `${what}  ${textOfDb(decibels(energy))}`, colour });
  if (switches.show_direct && paths.some(({ kind }) => kind === "through")) {
    for (const wall of walls) {
      const centimetres = Math.round(100 * distance(wall.entry, wall.exit));
      const what = nameOfWall(wall, level.materials) + (centimetres > 0 ? `, ${centimetres} cm` : "");
      say(wall.entry, what, wall.transmittedEnergy[MID_BAND], PATH_COLOURS.through);
    }
    if (walls.length === 0) {
      // The loss is that of the covered part alone, and a source that is heard in full may have such a part.
      const what = Math.round(100 * occludedShare) < 100 ? `${textOfPercent(100 * occludedShare)} covered` : "cover";
      say(scale(add(listener, source), 0.5), what, transmittedEnergy[MID_BAND], PATH_COLOURS.through);
    }
  }
  const corners = paths.find(({ kind }) => kind === "bent")?.corners;
  if (switches.show_bent && corners && diffractedEnergy) {
    const what = corners.length === 1 ? "round an edge" : `round ${corners.length} edges`;
    say(corners[0], what, diffractedEnergy[MID_BAND], PATH_COLOURS.bent);
  }
  return captions;
}

export class Captions {
  private last: Caption[] = [];
  private madeAtSeconds = -Infinity;

  /** The most telling first. */
  of(subjects: Heard[], switches: Switches, running: Runtime): Caption[] {
    if (!switches.show_labels) return [];
    const { seconds } = running.clock.now();
    if (seconds - this.madeAtSeconds < REFRESH_SECONDS) return this.last;
    this.madeAtSeconds = seconds;
    const ranked = subjects
      .flatMap(({ name, report, volumeDb }) => {
        if (!report) return [];
        const { total, percents } = sharesOf(report, MID_BAND);
        return { name, report, percents, levelDb: decibels(total) + gainDbOf(report, volumeDb) };
      })
      .sort((a, b) => b.levelDb - a.levelDb);
    this.last = ranked.slice(0, MOST_NAMED).flatMap(({ name, report, percents, levelDb }, rank) => {
      const ways = percents
        .filter(({ percent }) => percent >= LEAST_PERCENT)
        .sort((a, b) => b.percent - a.percent)
        .map(({ kind, percent }) => `${kind} ${textOfPercent(percent)}`);
      const title = { at: report.source, text: `${name}  ${textOfDb(levelDb)}`, colour: INK.text, isName: true };
      if (rank >= MOST_EXPLAINED) return [title];
      return [{ ...title, text: `${title.text}\n${ways.join(", ")}` }, ...obstaclesOf(report, switches, running)];
    });
    return this.last;
  }
}
