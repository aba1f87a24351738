// A recording's tables and plots: one file, with no script.

import type { DecayCurve } from "../../metrics/decay.ts";
import { envelope } from "../../metrics/envelope.ts";
import { type Audio, frameCount } from "../../signal/audio.ts";
import { energyToDb, indexOfMax } from "../../signal/series.ts";
import { escaped, htmlPage } from "../page.ts";
import { plotSvg } from "../plot.ts";
import { htmlTable, plain } from "../table.ts";
import { bandPlotSvg } from "./band-plot.ts";
import {
  describeRecording,
  figureRows,
  printable,
  type RecordingReport,
  remarks,
  type TextTable,
  tables,
} from "./report.ts";

const LEVEL_POINTS = 600;
const LINE_CLASSES = ["first", "second", "third"];
const BAND_PLOTS = [
  { title: "Decay time", unit: "s", keys: ["T30_s", "T20_s", "EDT_s"], including: [0] },
  { title: "Early against late energy", unit: "dB", keys: ["C80_dB", "C50_dB", "DRR_dB"], including: [0] },
  { title: "Interaural correlation", unit: "", keys: ["IACC_early", "IACC_late"], including: [0, 1] },
  { title: "Range above the noise", unit: "dB", keys: ["range_dB"], including: [0, 45] },
];

function tableHtml({ title, rows }: TextTable): string {
  return `${title ? `<h3>${escaped(title)}</h3>` : ""}${htmlTable(rows.map(plain))}`;
}

function figure(svg: string, names: string[]): string {
  const legend = names.map((name, i) => `<b class="${LINE_CLASSES[i]}">━ ${name}</b>`);
  return `<figure>${svg}<figcaption>${legend.join(" &ensp; ")}</figcaption></figure>`;
}

function bandPlots(report: RecordingReport): string[] {
  const rows = figureRows(report);
  return BAND_PLOTS.flatMap(({ keys, ...plot }) => {
    const lines = keys.map((key, i) => ({
      name: LINE_CLASSES[i],
      values: rows.find((row) => row.key === key)?.values ?? [],
    }));
    if (lines.every(({ values }) => values.every((value) => value === null))) return [];
    return figure(bandPlotSvg({ ...plot, bandsHz: report.bands_hz, lines }), keys);
  });
}

function levelPlot({ shots }: RecordingReport, audio: Audio): string {
  const blockFrames = Math.ceil(frameCount(audio) / LEVEL_POINTS);
  const step = blockFrames / audio.rateHz;
  const levelsDb = envelope(audio, blockFrames).map(energyToDb);
  const used = shots.map(({ onset_s, end_s }) => {
    const first = Math.floor(onset_s / step);
    return { name: "first", start: first * step, step, values: levelsDb.subarray(first, Math.ceil(end_s / step)) };
  });
  const topDb = 10 * Math.ceil(levelsDb[indexOfMax(levelsDb)] / 10);
  const curves = [{ name: "unused", step, values: levelsDb }, ...used];
  const title = "Level against full scale, 60 to 8000 Hz";
  return figure(plotSvg({ title, xUnit: "s", yUnit: "dB", yRange: [topDb - 100, topDb], curves }), ["analysed"]);
}

function decayPlots(report: RecordingReport, curves: DecayCurve[][]): string[] {
  return curves.flatMap((shots, band) => {
    if (shots.length === 0) return [];
    const lines = shots.map(({ stepSeconds, levelsDb }) => ({
      name: "first",
      step: stepSeconds,
      values: levelsDb.filter((level) => level >= -80),
    }));
    return plotSvg({ title: `${report.bands_hz[band]} Hz`, xUnit: "s", yUnit: "dB", yRange: [-80, 0], curves: lines });
  });
}

export function recordingHtml(report: RecordingReport, audio: Audio, curves: DecayCurve[][]): string {
  const name = escaped(printable(report.file));
  const [summary, ...details] = tables(report).map(tableHtml);
  const items = remarks(report).map((text) => `<li>${escaped(text)}</li>`);
  const plots = report.shots.length > 0 ? [...bandPlots(report), levelPlot(report, audio)] : [];
  const body = `<h1>${name}</h1>
<p>${escaped(describeRecording(report))}</p>
${summary}
<ul>${items.join("\n")}</ul>
<div class="row">${plots.join("\n")}</div>
<h3>Decay curves</h3>
<p>The Schroeder integral of each shot, from its onset to where it meets the noise.</p>
<div class="row">${decayPlots(report, curves).join("\n")}</div>
${details.join("\n")}`;
  return htmlPage(name, ["report.css", "recording/recording.css"], body);
}
