import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OCTAVE_BANDS } from "../../analysis/metrics/bands.ts";
import { analyzeRecording } from "../../analysis/metrics/recording.ts";
import { recordingCsv } from "../../analysis/report/recording/csv.ts";
import { recordingHtml } from "../../analysis/report/recording/html.ts";
import { recordingText } from "../../analysis/report/recording/text.ts";
import { trackList, wavBytes } from "../analysis/signal/wav-file.ts";
import { noisyDecay, scratchFolder } from "../analysis/support.ts";
import { expectWithinPercent } from "../within.ts";
import { earshot } from "./earshot.ts";

const folder = scratchFolder();
const rateHz = 8000;
const twoShots = (seed: number) =>
  Float32Array.from([seed, seed + 1].flatMap((one) => [...noisyDecay(1, one, { rateHz, floorDb: -70 }).channels[0]]));
const audio = { rateHz, channels: [twoShots(1), twoShots(3)] };
const file = join(folder, "hall.wav");
writeFileSync(file, wavBytes(audio, { before: [trackList({ 1: "Left", 2: "Right" })], claimedBytes: 0 }));

test("a killed recorder's series gives the same figures as JSON, CSV and HTML", async () => {
  const [csv, html] = [join(folder, "new", "hall.csv"), join(folder, "hall.html")];
  const args = ["--bands", "thirds", "--from", "2000", "--to", "4000", "--csv", csv, "--html", html, "--json"];
  const { status, stdout } = await earshot(["analyze", file, ...args]);
  expect(status).toBe(0);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({ bands_hz: [2000, 2500, 3150, 4000], channels: [{ name: "Left" }, { name: "Right" }] });
  expect(result.shots).toHaveLength(2);
  expect(result.notes[0]).toContain("header does not give its true length");
  expectWithinPercent(result.T30_s[1], 1, 5);
  expect(result.reasons.T30_s).toEqual([null, null, null, "the band reaches past 4000 Hz, half the sample rate"]);

  const rows = readFileSync(csv, "utf8").trim().split("\n");
  const [keys, , meanRow] = rows.map((row) => row.replaceAll('"', "").split(","));
  expect(rows).toHaveLength(1 + 3 * 4);
  expect(meanRow.slice(1, 5)).toEqual(["Left + Right", "mean", "", "2500"]);
  for (const key of ["T30_s", "DRR_dB"]) expect(Number(meanRow[keys.indexOf(key)])).toBeCloseTo(result[key][1], 5);

  const page = readFileSync(html, "utf8");
  expect(page).toContain(`<td>T30_s</td><td>${result.T30_s[0].toFixed(2)}</td>`);
  expect(page.match(/<svg/g)).toHaveLength(5 + 3);
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
});

test("the table names the channel, and says why a figure is missing", async () => {
  const { status, stdout } = await earshot(["analyze", file, "--channel", "1", "--edges", "500,2000,8000"]);
  expect(status).toBe(0);
  expect(stdout).toContain("channel 1 (Right), 2 shots");
  expect(stdout).toMatch(/^Hz +1000 +4000$.*^T30_s +(0\.9[7-9]|1\.0[0-3]) +-$/ms);
  expect(stdout).toContain("No figures at 4000 Hz: the band reaches past 4000 Hz");
});

test.for(["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1", '<b a="1">,\n\u001b[2J'])("%j stays text", (name) => {
  const { analysis, curves } = analyzeRecording(audio, [OCTAVE_BANDS[3]]);
  const report = { ...analysis, file: name, duration_s: 3, channels: [{ index: 0, name }] };
  const rows = recordingCsv(report).trim().split("\n").slice(1);
  expect(rows).toHaveLength(3);
  for (const row of rows) expect(row).toMatch(/^("['<](?:[^"]|"")*",){2}("mean"|\d),/);
  expect(recordingHtml(report, audio, curves)).not.toContain("<b a");
  expect(recordingText(report)).not.toContain("\u001b");
});

test.concurrent.for([
  [["--edges", "500,250"], "each rise"],
  [["--edges", "1k,2k"], "frequencies in Hz"],
  [["--edges", "100,200", "--bands", "thirds"], "cannot be used with"],
  [["--from", "300", "--to", "400"], "no octaves lie from 300 to 400 Hz"],
  [["--csv", file], "will not write a report to"],
] as const)("%j is refused with status 2", async ([args, message]) => {
  const { status, stdout, output } = await earshot(["analyze", file, ...args]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(output).toContain(message);
});
