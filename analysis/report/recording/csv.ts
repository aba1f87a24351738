import { stringify } from "csv-stringify/sync";
import type { RecordingFigures } from "../../metrics/recording.ts";
import { figureRows, printable, type RecordingReport } from "./report.ts";

/** Trimmed, since a spreadsheet may skip spaces before a formula. */
function cellText(name: string): string {
  return printable(name).trim();
}

/** A row for each shot and band, after those of the mean where there is more than one shot. */
export function recordingCsv(report: RecordingReport): string {
  const channels = report.channels.map(({ index, name }) => name ?? index).join(" + ");
  const rowsOf = (shot: number | string, onsetSeconds: number | null, figures: RecordingFigures) => {
    const rows = figureRows(figures);
    const ears = figures.interaural;
    return report.band_edges_hz.map(([lowHz, highHz], band) => {
      const reasons = rows
        .map(({ key, reasons }) => [key, reasons[band]])
        .concat([["ITD_ms", ears?.reasons.ITD_ms ?? null]]);
      return {
        file: cellText(report.file),
        channels: cellText(channels),
        shot,
        onset_s: onsetSeconds,
        band_hz: report.bands_hz[band],
        low_hz: lowHz,
        high_hz: highHz,
        ...Object.fromEntries(rows.map(({ key, values }) => [key, values[band]])),
        ...(ears && { ITD_ms: ears.ITD_ms }),
        reasons: reasons.flatMap(([key, reason]) => (reason ? `${key}: ${reason}` : [])).join("; "),
      };
    });
  };
  const records = [
    ...(report.shots.length === 1 ? [] : rowsOf("mean", null, report)),
    ...report.shots.flatMap((shot, i) => rowsOf(i + 1, shot.onset_s, shot)),
  ];
  // Only text is escaped: a negative number is no formula. Excel needs the byte order mark to read UTF-8.
  return stringify(records, {
    header: true,
    bom: true,
    cast: {
      string: (value) => ({ value, escape_formulas: true, quoted: true }),
      number: (value) => String(Number(value.toFixed(6))),
    },
  });
}
