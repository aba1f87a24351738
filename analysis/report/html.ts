// The report: one file, with its plots and sounds inside it and no script.

import type { Audio } from "../signal/audio.ts";
import { encodeWav } from "../signal/wav.ts";
import type { CheckResult } from "../validation/checks/run-check.ts";
import type { Comparison, EnvelopeComparison } from "../validation/compare.ts";
import type { Plot } from "../validation/plot-data.ts";
import type { ScenarioResult } from "../validation/validate-scenario.ts";
import { atOneGain, listeningClips } from "./clips.ts";
import { decayPlots, echogramPlots } from "./curves.ts";
import { buildUpPlots, ENVELOPE_LEGEND, envelopeTables, octavePlots, tailRows } from "./envelope.ts";
import { escaped, htmlPage } from "./page.ts";
import { plotSvg } from "./plot.ts";
import { checkRows, comparisonRows, describeReference, overviewRows, sectionId, verdict } from "./summary.ts";
import { htmlTable, plain } from "./table.ts";

export function players(clips: { name: string; audio: Audio }[]): string {
  const figures = clips.map(({ name, audio }) => {
    const url = `data:audio/wav;base64,${Buffer.from(encodeWav(audio, "16")).toString("base64")}`;
    return `<figure><figcaption>${escaped(name)}</figcaption><audio controls src="${url}"></audio></figure>`;
  });
  return `<div class="row">${figures.join("\n")}</div>`;
}

function figures(plots: Plot[]): string {
  const names = new Set(plots.flatMap(({ curves }) => curves.map(({ name }) => name)));
  const legend = [...names].map((name) => `<b class="${name}">${name === "reference" ? "╌" : "━"} ${name}</b>`);
  return `<div class="legend">${legend.join(" &ensp; ")}</div>\n<div class="row">${plots.map(plotSvg).join("\n")}</div>`;
}

function envelopeHtml(envelope: EnvelopeComparison): string {
  return `<h4>Envelope</h4>
<p>${escaped(ENVELOPE_LEGEND)}</p>
<div class="tables">${envelopeTables(envelope)
    .map((rows) => htmlTable(rows))
    .join("\n")}</div>
<h4>Envelope by octave</h4>
<p>Energy per millisecond against the whole response's, from the first arrival on.</p>
${figures(octavePlots(envelope))}
<h4>Build-up</h4>
<p>The same for the start of the reflected sound, against all of that.</p>
${figures(buildUpPlots(envelope))}`;
}

function tailHtml(comparison: Comparison): string {
  const rows = tailRows(comparison);
  const legend =
    "From 80 ms after the first arrival. Single echoes lower the density, and ringing or a comb lowers the flatness.";
  return rows.length > 0 ? `<h4>Tail</h4>\n<p>${legend}</p>\n${htmlTable(rows)}` : "";
}

export function measurementsHtml(comparison: Comparison): string {
  return `<p>${escaped(describeReference(comparison.reference))}</p>
${htmlTable(comparisonRows(comparison), "bands")}
${comparison.envelope ? envelopeHtml(comparison.envelope) : ""}
${tailHtml(comparison)}
<h4>Decay curves</h4>
<p>Schroeder integrals from 50 ms after the direct sound. A take with no tail has no curve, and one that levels off
has met the recording's noise floor, which the fit leaves out.</p>
${figures(decayPlots(comparison))}
<h4>Echograms</h4>
<p>Reflected energy per millisecond against the direct sound's, from its arrival on.</p>
${figures(echogramPlots(comparison))}`;
}

function comparisonHtml(comparison: Comparison): string {
  const [{ source, receiver }] = comparison.reference.echograms;
  return `<h3>Responses: ${escaped(comparison.scenario.name)}</h3>
${measurementsHtml(comparison)}
<h4>Listen</h4>
<p>A synthetic shot at “${escaped(source.name)}”, heard at “${escaped(receiver.name)}”. All clips have the same gain.</p>
${players(listeningClips(comparison))}`;
}

function checkHtml(result: CheckResult): string {
  const { type, method, plots, clips } = result;
  return `<h3>Check: ${type}</h3>
<p>${escaped(method)}</p>
${htmlTable(checkRows(result))}
${result.table ? htmlTable(result.table.map(plain), "bands") : ""}
${plots ? figures(plots) : ""}
${clips ? players(atOneGain(clips)) : ""}`;
}

function section({ scenario, comparisons, checkResults }: ScenarioResult, index: number): string {
  return `<section id="${sectionId(index)}">
<h2>${escaped(scenario.name)}</h2>
<p>${escaped(scenario.description)}</p>
${[...comparisons.map(comparisonHtml), ...checkResults.map(checkHtml)].join("\n")}
</section>`;
}

export function reportHtml(results: ScenarioResult[]): string {
  const body = `<h1>Earshot: capture against reference</h1>
<p><b>${escaped(verdict(results))}</b> Omni and headphones are Earshot's output modes, recorded in Godot; stock is
Godot's own AudioStreamPlayer3D. In brackets: the difference from the ray-traced reference, and its bound. After ±: the
reference's 95 % confidence interval.</p>
${results.length > 1 ? `<nav>${htmlTable(overviewRows(results))}</nav>` : ""}
${results.map(section).join("\n")}`;
  return htmlPage("capture against reference", ["report.css"], body);
}
