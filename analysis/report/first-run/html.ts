// The page of `npm start`: each scene to see and to hear, with the full comparison folded away.

import { finestResponse } from "../../reference/impulse-response.ts";
import type { SceneResult } from "../../validation/first-run.ts";
import { shotsThrough } from "../clips.ts";
import { echogramPlots } from "../curves.ts";
import { measurementsHtml, players } from "../html.ts";
import { escaped, htmlPage } from "../page.ts";
import { plotSvg } from "../plot.ts";
import { htmlTable } from "../table.ts";
import { figureRows, LEGEND, NEXT_STEPS, verdictOf } from "./figures.ts";
import { floorPlanSvg } from "./floor-plan.ts";

function section(result: SceneResult): string {
  const { scene, comparison, onHeadphones } = result;
  const [first] = comparison.reference.echograms;
  const [, stock] = comparison.takes;
  const clips = shotsThrough([
    { name: "Stock", audio: stock.captures[0].response },
    { name: "Earshot, for headphones", audio: onHeadphones },
    { name: "Reference, in mono", audio: finestResponse(first, onHeadphones.rateHz) },
  ]);
  const [, middle] = echogramPlots(comparison);
  const echogram = {
    ...middle,
    title: "Echoes after the shot",
    curves: middle.curves.filter(({ name }) => name !== "stock"),
  };
  return `<section>
<h2>${escaped(scene.title)}</h2>
<p>${escaped(scene.point)}</p>
<div class="row glance">
${floorPlanSvg(comparison.scenario, first)}
<figure>${plotSvg(echogram)}<figcaption><b class="omni">━ Earshot</b> &ensp; <b>╌ Reference</b> &ensp; Stock has none</figcaption></figure>
${htmlTable(figureRows(result))}
</div>
${players(clips)}
<details${comparison.passed ? "" : " open"}><summary>Every figure and its bound. Earshot is “omni” here, its mode for measuring</summary>
<p>${escaped(comparison.scenario.description)}</p>
${measurementsHtml(comparison)}
</details>
</section>`;
}

export function firstRunHtml(results: SceneResult[]): string {
  const steps = NEXT_STEPS.map(([command, what]) => `<li><code>${escaped(command)}</code> ${escaped(what)}</li>`);
  const body = `<h1>Earshot beside Godot's own sound</h1>
<p>A shot is fired in each scene. Put on headphones, and play it as Godot's stock player gives it and then through
Earshot. Nothing was baked or tuned: the sound comes from the geometry. The clips of one scene have the same gain.</p>
<p><b>${escaped(verdictOf(results))}</b></p>
<p class="note">${escaped(LEGEND)}</p>
${results.map(section).join("\n")}
<section><h2>Next</h2><ul>${steps.join("")}</ul></section>`;
  return htmlPage("a first look", ["report.css", "first-run/first-run.css"], body);
}
