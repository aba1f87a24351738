// The check `measured`: the reference and a capture, against the measurements of a real room.

import { captureAtAnyLevel } from "../../capture/capture.ts";
import { type Analysis, analyze } from "../../metrics/analyze.ts";
import { type Band, filterGain } from "../../metrics/bands.ts";
import { formatNumber, withInterval } from "../../metrics/format.ts";
import { recordOf } from "../../metrics/reading.ts";
import { ROOM_FIGURES, type RoomFigure } from "../../metrics/room-figures.ts";
import { inBand, roomFigures } from "../../reference/echogram.ts";
import { type Echogram, intervalOf, traceReference } from "../../reference/reference.ts";
import { TracedSpectrum } from "../../reference/spectrum.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { type MeasuredPair, pairName, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { finiteOrNull, mean } from "../../signal/series.ts";
import { withEnoughPairs } from "../enough-pairs.ts";
import { atMost, type CheckOptions, type CheckOutput, type Finding, shown, within } from "./check-result.ts";

const SIDES = ["measured", "reference", "capture"] as const;
type Side = (typeof SIDES)[number];
type Row = Record<Side, MeasuredPair["figures"]> & { echogram: Echogram };

/** Of EDT to T30. A single slope gives 1, and coupled rooms far less. */
const DOUBLE_SLOPE_RATIO = 0.5;
/** Where each pair has its own bound, it is captured at this many places. Chosen by hand: more are steadier, and take longer. */
const EACH_PAIR_SHIFTS = 4;
const isTime = (figure: RoomFigure) => figure.endsWith("_s");
const labelOf = (figure: RoomFigure) => figure.split("_")[0];

/** As wide as the step between them, and an octave at most. */
function filtersAt(centresHz: number[]): Band[] {
  const ratio = Math.sqrt(Math.min(2, ...centresHz.slice(1).map((hz, i) => hz / centresHz[i])));
  return centresHz.map((hz) => ({ centreHz: hz, lowHz: hz / ratio, highHz: hz * ratio, filter: "butterworth" }));
}

/** Over all that the room has a figure for. NaN where that side has lost one. */
function meanOf(rows: Row[], side: Side, figure: RoomFigure, bands: number[]): number {
  const known = (row: Row) => bands.filter((band) => typeof row.measured[figure]?.[band] === "number");
  return mean(rows.flatMap((row) => known(row).map((band) => row[side][figure]?.[band] ?? Number.NaN)));
}

function findingsOf(
  rows: Row[],
  check: CheckOf<"measured">,
  bands: number[],
  name: string,
  isBounded: boolean,
): Finding[] {
  const figures = ROOM_FIGURES.filter((figure) => !Number.isNaN(meanOf(rows, "measured", figure, bands)));
  return figures.flatMap((figure) =>
    (["reference", "capture"] as const).flatMap((side) => {
      const bound = (side === "capture" && check.capture_within[figure]) || check.within[figure];
      if (name !== "Mean" && !bound) return [];
      const [found, real] = [side, "measured" as const].map((each) => meanOf(rows, each, figure, bands));
      const [off, unit] = isTime(figure) ? [100 * (found / real - 1), "%"] : [found - real, "dB"];
      const label = `${name}: ${labelOf(figure)} of the ${side}, ${formatNumber(found)} against ${formatNumber(real)}`;
      return bound && isBounded
        ? { ...within(label, unit, off, 0, bound), expected: undefined }
        : shown(label, unit, off);
    }),
  );
}

/** A capture cannot be blamed for what geometric acoustics itself gets wrong. */
function bandFindings(rows: Row[], { each_band }: CheckOf<"measured">, bandsHz: number[]): Finding[] {
  return ROOM_FIGURES.flatMap((figure) =>
    bandsHz.flatMap((hz, band) => {
      const bound = each_band && hz >= each_band.from_hz && each_band.within[figure];
      const [real, traced, found] = SIDES.map((side) => meanOf(rows, side, figure, [band]));
      if (!bound || Number.isNaN(real)) return [];
      const off = (value: number) => (isTime(figure) ? 100 * (value / real - 1) : value - real);
      const allowed = Math.max(bound, Math.floor(100 * Math.abs(off(traced))) / 100 || 0);
      const label = `${hz} Hz: ${labelOf(figure)} of the capture, beside the reference's`;
      return { ...within(label, isTime(figure) ? "%" : "dB", off(found), 0, allowed), expected: off(traced) };
    }),
  );
}

/** The mean of each figure over some captures. It is `null` where one of them has lost it. */
function meanFigures(analyses: Analysis[]): MeasuredPair["figures"] {
  return recordOf(ROOM_FIGURES, (figure) =>
    analyses[0][figure].map((_, band) => finiteOrNull(mean(analyses.map((it) => it[figure][band] ?? Number.NaN)))),
  );
}

function slopeFindings(row: Row, bands: number[]): Finding[] {
  return SIDES.map((side) => {
    const ratio = meanOf([row], side, "EDT_s", bands) / meanOf([row], side, "T30_s", bands);
    const label = `${pairName(row.echogram)}: EDT over T30, ${side}`;
    return side === "measured" ? shown(label, "", ratio) : atMost(label, "", ratio, DOUBLE_SLOPE_RATIO);
  });
}

function bandTable(rows: Row[], bandsHz: number[]): string[][] {
  const echograms = rows.map(({ echogram }) => echogram);
  const lines = ROOM_FIGURES.filter((figure) => rows.some(({ measured }) => measured[figure])).flatMap((figure) =>
    SIDES.map((side) => [
      side === "measured" ? figure.replace("_", ", ") : "",
      side,
      ...bandsHz.map((_, band) => {
        const value = meanOf(rows, side, figure, [band]);
        const interval = side === "reference" ? intervalOf(echograms, band, figure) : null;
        return withInterval(finiteOrNull(value), interval);
      }),
    ]),
  );
  return [["Mean of the pairs", "", ...bandsHz.map((hz) => `${hz} Hz`)], ...lines];
}

export async function checkMeasured(
  given: Scenario,
  check: CheckOf<"measured">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const scenario = frozenAt(given);
  const { bandsHz = [] } = scenario;
  const { echograms, converged } = await traceReference(scenario, { ...options, bandsHz });
  const pairCount = check.each_pair ? EACH_PAIR_SHIFTS * echograms.length : undefined;
  const captures = await captureAtAnyLevel(withEnoughPairs(scenario, pairCount), options);
  const shifts = captures.length / echograms.length;
  const filters = filtersAt(bandsHz);
  const rows = echograms.flatMap((echogram, pair): Row | [] => {
    const { source, receiver, reflected, arrivals } = echogram;
    const real = scenario.measured.find((it) => it.source === source.name && it.receiver === receiver.name);
    if (!real) return [];
    // A measurement is filtered too, and a filter hears most of its slowest end.
    const spectrum = new TracedSpectrum(reflected, bandsHz, scenario.air);
    const traced = filters.map((filter, band) =>
      roomFigures(
        spectrum.through((hz) => filterGain(filter, hz)),
        inBand(arrivals, band),
      ),
    );
    const reference = Object.fromEntries(ROOM_FIGURES.map((figure) => [figure, traced.map((band) => band[figure])]));
    return {
      echogram,
      measured: real.figures,
      reference,
      capture: meanFigures(
        captures.slice(pair * shifts, (pair + 1) * shifts).map(({ response }) => analyze(response, filters)),
      ),
    };
  });
  const [fromHz, toHz] = check.between_hz;
  const bands = [...bandsHz.keys()].filter((band) => bandsHz[band] >= fromHz && bandsHz[band] <= toHz);
  const hasTwoSlopes = ({ echogram: { source, receiver } }: Row) =>
    check.double_slope.includes(`${source.name} ${receiver.name}`);
  return {
    method:
      `Against the real room, by ISO 3382-1. Differences are of the mean from ${fromHz} to ${toHz} Hz. The reference is ` +
      `traced in each band${converged ? "" : ", and has not converged in all"}; the capture is the mean of ${captures.length} omni shots.`,
    table: bandTable(rows, bandsHz),
    findings: [
      ...findingsOf(rows, check, bands, "Mean", !check.each_pair),
      ...(check.each_pair ? rows : []).flatMap((row) => findingsOf([row], check, bands, pairName(row.echogram), true)),
      ...bandFindings(rows, check, bandsHz),
      ...rows.filter(hasTwoSlopes).flatMap((row) => slopeFindings(row, bands)),
    ],
  };
}
