// A recording's analysis in words and rows, for the terminal, the CSV and the HTML page alike.
import { BAND_FIGURES } from "../../metrics/band-figures.ts";
import { formatNumber } from "../../metrics/format.ts";
import { CORRELATIONS } from "../../metrics/interaural.ts";
import type { RecordingAnalysis, RecordingFigures } from "../../metrics/recording.ts";

/** What `earshot analyze --json` prints. */
export interface RecordingReport extends RecordingAnalysis {
  file: string;
  duration_s: number;
  /** Those that were analysed. */
  channels: { index: number; name: string | null }[];
}

export interface FigureRow {
  key: string;
  values: (number | null)[];
  reasons: (string | null)[];
}

export interface TextTable {
  title?: string;
  rows: string[][];
}

const MAX_LISTED_CHANNELS = 8;

/** A name may hold line breaks, a terminal's escape codes, or marks that reverse the text after it. */
export function printable(name: string): string {
  return name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");
}

export function figureRows(figures: RecordingFigures): FigureRow[] {
  const ears = figures.interaural;
  return [
    ...BAND_FIGURES.map((key) => ({ key, values: figures[key], reasons: figures.reasons[key] })),
    ...(ears ? CORRELATIONS.map((key) => ({ key, values: ears[key], reasons: ears.reasons[key] })) : []),
  ];
}

export function describeRecording({ channels, rate_hz, duration_s, shots }: RecordingReport): string {
  const names = channels.map(({ index, name }) => (name ? `${index} (${printable(name)})` : index));
  const used =
    channels.length > MAX_LISTED_CHANNELS
      ? `${channels.length} channels`
      : `channel${channels.length > 1 ? "s" : ""} ${names.join(" + ")}`;
  const found = shots.length === 1 ? `onset at ${shots[0].onset_s.toFixed(4)} s` : `${shots.length} shots`;
  return `${duration_s.toFixed(2)} s at ${rate_hz} Hz, ${used}, ${found}`;
}

/** Two decimals would leave a dry room's EDT with one digit. */
function formatFigure(key: string, value: number | null): string {
  return formatNumber(value, key.endsWith("_s") && value !== null && value < 0.1 ? 3 : 2);
}

export function tables(report: RecordingReport): TextTable[] {
  const { shots, bands_hz } = report;
  const byBand = (rows: Omit<FigureRow, "reasons">[]) => [
    ["Hz", ...bands_hz.map(String)],
    ...rows.map(({ key, values }) => [key, ...values.map((value) => formatFigure(key, value))]),
  ];
  if (shots.length < 2) return [{ rows: byBand(figureRows(report)) }];
  const byShot = (key: "T20_s" | "C80_dB") => {
    const rows = shots.map((shot, i) => [
      ...[String(i + 1), shot.onset_s.toFixed(3)],
      ...(report.interaural ? [formatNumber(shot.interaural?.ITD_ms ?? null, 3)] : []),
      ...shot[key].map((value) => formatFigure(key, value)),
    ]);
    const heading = ["Shot", "onset_s", ...(report.interaural ? ["ITD_ms"] : []), ...bands_hz.map(String)];
    return { title: `${key} of each shot`, rows: [heading, ...rows] };
  };
  const deviations = BAND_FIGURES.map((key) => ({ key, values: report.standard_deviation[key] }));
  return [
    { title: `Mean of ${shots.length} shots`, rows: byBand(figureRows(report)) },
    { title: "Standard deviation", rows: byBand(deviations) },
    byShot("T20_s"),
    byShot("C80_dB"),
  ];
}

/** One line for each reason, with the figures and bands that it holds for. */
function reasonLines(report: RecordingReport): string[] {
  const rows = figureRows(report);
  const reasons = new Set(rows.flatMap((row) => row.reasons).filter((reason) => reason !== null));
  return [...reasons].map((reason) => {
    const keysByBands = new Map<string, string[]>();
    for (const row of rows) {
      const bands = report.bands_hz.filter((_, band) => row.reasons[band] === reason).join(", ");
      if (bands) keysByBands.set(bands, [...(keysByBands.get(bands) ?? []), row.key]);
    }
    const places = [...keysByBands].map(
      ([bands, keys]) => `${keys.length === rows.length ? "figures" : keys.join(", ")} at ${bands} Hz`,
    );
    return `No ${places.join("; ")}: ${reason}.`;
  });
}

/** What follows the tables: the time difference, why figures are missing, and the notes. */
export function remarks(report: RecordingReport): string[] {
  const ears = report.interaural;
  const time = ears?.reasons.ITD_ms
    ? [`No ITD_ms: ${ears.reasons.ITD_ms}.`]
    : ears
      ? [`ITD_ms is ${formatNumber(ears.ITD_ms, 3)} (positive where channel 0 leads).`]
      : [];
  return [...time, ...reasonLines(report), ...report.notes];
}
