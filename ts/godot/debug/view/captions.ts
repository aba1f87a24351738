// Says in words why each of the loudest sounds is heard as it is.

import type { SourceReport } from "../../../acoustics/debug/source-report.ts";
import { MID } from "../../../acoustics/math/bands.ts";
import { add, distance, scale, type Vector } from "../../../acoustics/math/vector.ts";
import { decibels } from "../../common/rounding.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { TrackedSound } from "../debug-data.ts";
import { gainDbOf, sharesOf, textOfDb, textOfPercent } from "../levels.ts";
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

/** The loudest sounds that get a label. This and the next two are chosen by hand: more labels cover the picture. */
const MAX_NAMED_SOUNDS = 6;
/** Of those, this many also have the losses at their walls and edges shown. */
const MAX_EXPLAINED_SOUNDS = 2;
/** A kind of path with less of the energy is not listed. */
const MIN_PERCENT = 3;
/** Chosen by hand: figures that changed with every tick could not be read. */
export const REFRESH_SECONDS = 0.19;

function obstaclesOf(report: SourceReport, switches: Switches, { level }: Runtime): Caption[] {
  const { paths, walls, listener, source, occludedShare, transmittedEnergy, diffractedEnergy } = report;
  const captions: Caption[] = [];
  const say = (at: Vector, what: string, energy: number, colour: string) =>
    captions.push({ at, text: `${what}  ${textOfDb(decibels(energy))}`, colour });
  if (switches.show_direct && (occludedShare > 0 || paths.some(({ kind }) => kind === "through"))) {
    for (const wall of walls) {
      const centimetres = Math.round(100 * distance(wall.entry, wall.exit));
      const what = nameOfWall(wall, level.materials) + (centimetres > 0 ? `, ${centimetres} cm` : "");
      say(wall.entry, what, wall.transmittedEnergy[MID], PATH_COLOURS.through);
    }
    if (walls.length === 0) {
      // The loss is that of the occluded part alone. Even a source that is heard at full level may have such a part.
      const what = Math.round(100 * occludedShare) < 100 ? `${textOfPercent(100 * occludedShare)} covered` : "obstacle";
      say(scale(add(listener, source), 0.5), what, transmittedEnergy[MID], PATH_COLOURS.through);
    }
  }
  const corners = paths.find(({ kind }) => kind === "bent")?.corners;
  if (switches.show_bent && corners && diffractedEnergy) {
    const what = corners.length === 1 ? "round an edge" : `round ${corners.length} edges`;
    say(corners[0], what, diffractedEnergy[MID], PATH_COLOURS.bent);
  }
  return captions;
}

export class Captions {
  private last: Caption[] = [];
  private madeAtSeconds = -Infinity;

  /** The loudest sound's captions come first. */
  of(subjects: TrackedSound[], switches: Switches, running: Runtime): Caption[] {
    if (!switches.show_labels) return [];
    const { seconds } = running.clock.now();
    if (seconds - this.madeAtSeconds < REFRESH_SECONDS) return this.last;
    this.madeAtSeconds = seconds;
    const ranked = subjects
      .flatMap(({ name, report, volumeDb }) => {
        if (!report) return [];
        const { total, percents } = sharesOf(report, MID);
        return { name, report, percents, levelDb: decibels(total) + gainDbOf(report, volumeDb) };
      })
      .sort((a, b) => b.levelDb - a.levelDb);
    this.last = ranked.slice(0, MAX_NAMED_SOUNDS).flatMap(({ name, report, percents, levelDb }, rank) => {
      const shares = percents
        .filter(({ percent }) => percent >= MIN_PERCENT)
        .sort((a, b) => b.percent - a.percent)
        .map(({ kind, percent }) => `${kind} ${textOfPercent(percent)}`);
      const title = { at: report.source, text: `${name}  ${textOfDb(levelDb)}`, colour: INK.text, isName: true };
      if (rank >= MAX_EXPLAINED_SOUNDS) return [title];
      return [{ ...title, text: `${title.text}\n${shares.join(", ")}` }, ...obstaclesOf(report, switches, running)];
    });
    return this.last;
  }
}
