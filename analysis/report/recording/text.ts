import { textTable } from "../table.ts";
import { describeRecording, printable, type RecordingReport, remarks, tables } from "./report.ts";

export function recordingText(report: RecordingReport): string {
  return [
    `${printable(report.file)}: ${describeRecording(report)}`,
    ...tables(report).map(({ title, rows }) => `${title ? `${title}\n` : ""}${textTable(rows)}`),
    remarks(report).join("\n"),
  ]
    .join("\n\n")
    .trimEnd();
}
