// The report: one file, with its plots and sounds inside it and no script.
import { readFileSync } from "node:fs";
import type { Comparison } from "../compare/compare.ts";
import { encodeWav } from "../signal/wav.ts";
import { listeningClips } from "./clips.ts";
import { decayPlots, echogramPlots } from "./curves.ts";
import { plotSvg } from "./plot.ts";
import { comparisonRows, describeReference, verdict } from "./summary.ts";

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function table(comparison: Comparison): string {
  const rows = comparisonRows(comparison).map((cells, row) => {
    const tag = row === 0 ? "th" : "td";
    const html = cells.map(({ text, missed }) => `<${tag}${missed ? ' class="missed"' : ""}>${escaped(text)}</${tag}>`);
    return `<tr>${html.join("")}</tr>`;
  });
  return `<div class="scroll"><table>${rows.join("\n")}</table></div>`;
}

function players(comparison: Comparison): string[] {
  return listeningClips(comparison).map(({ name, audio }) => {
    const url = `data:audio/wav;base64,${Buffer.from(encodeWav(audio, "16")).toString("base64")}`;
    return `<figure><figcaption class="${name}">${name}</figcaption><audio controls src="${url}"></audio></figure>`;
  });
}

function section(comparison: Comparison, index: number): string {
  const { scenario, reference, takes } = comparison;
  const [{ source, receiver }] = reference.echograms;
  const legend = ["╌ reference", ...takes.map(({ name }) => `<b class="${name}">━ ${name}</b>`)].join(" &ensp; ");
  return `<section id="scenario-${index}">
<h2>${escaped(scenario.name)}</h2>
<p>${escaped(scenario.description)} ${escaped(describeReference(reference))}</p>
${table(comparison)}
<h3>Decay curves</h3>
<p>Schroeder integrals from 50 ms after the direct sound. A take with no tail has no curve.</p>
<div>${legend}</div>
<div class="row">${decayPlots(comparison).map(plotSvg).join("\n")}</div>
<h3>Echograms</h3>
<p>Reflected energy per millisecond against the direct sound's, from its arrival on.</p>
<div class="row">${echogramPlots(comparison).map(plotSvg).join("\n")}</div>
<h3>Listen</h3>
<p>A synthetic shot at “${escaped(source.name)}”, heard at “${escaped(receiver.name)}”. All clips have the same gain.</p>
<div class="row">${players(comparison).join("\n")}</div>
</section>`;
}

export function reportHtml(comparisons: Comparison[]): string {
  const links = comparisons.map(
    ({ scenario, passed }, i) =>
      `<a href="#scenario-${i}"${passed ? "" : ' class="missed"'}>${escaped(scenario.name)}</a>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Earshot: capture against reference</title>
<style>${readFileSync(new URL("report.css", import.meta.url), "utf8")}</style>
<h1>Earshot: capture against reference</h1>
<p><b>${verdict(comparisons)}</b> Omni and headphones are Earshot's output modes, recorded in Godot; stock is Godot's own
AudioStreamPlayer3D. In brackets: the difference from the ray-traced reference, and its bound.</p>
<nav>${links.join("")}</nav>
${comparisons.map(section).join("\n")}
</html>
`;
}
