// Figures against frequency as inline SVG: a point for each band, and a gap where there is no figure.
import { AREA, cornerLabel, lineAcross, lineDown, tickStep, titledSvg } from "../axes.ts";

export interface BandPlot {
  title: string;
  unit: string;
  bandsHz: number[];
  /** Each name is also a CSS class. */
  lines: { name: string; values: (number | null)[] }[];
  /** Values that the axis must reach, whatever the lines do. */
  including: number[];
}

const MAX_INTERVALS = 5;
const MAX_LABELS = 8;

function gridValues(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const span = most - least || 1;
  const step = tickStep(span, MAX_INTERVALS);
  const [first, last] = [Math.floor(least / step), Math.ceil((least + span) / step)];
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

export function bandPlotSvg({ title, unit, bandsHz, lines, including }: BandPlot): string {
  const grid = gridValues([...including, ...lines.flatMap(({ values }) => values.filter((value) => value !== null))]);
  const [least, most] = [grid[0], grid[grid.length - 1]];
  const x = (band: number) => (AREA.left + ((band + 0.5) / bandsHz.length) * (AREA.right - AREA.left)).toFixed(1);
  const y = (value: number) => (AREA.top + ((most - value) / (most - least)) * (AREA.bottom - AREA.top)).toFixed(1);
  const yGrid = grid.map((value) => lineAcross(y(value), `${value} ${unit}`));
  const stride = Math.ceil(bandsHz.length / MAX_LABELS);
  const labelled = Math.max(0, bandsHz.indexOf(1000)) % stride;
  const xGrid = bandsHz.map((hz, band) => (band % stride === labelled ? lineDown(x(band), `${hz}`) : ""));
  const marks = lines.map(({ name, values }) => {
    const parts = values.map((value, band) => {
      if (value === null) return "";
      const point = `<circle cx="${x(band)}" cy="${y(value)}" r="2.5"/>`;
      const previous = values[band - 1] ?? null;
      if (previous === null) return point;
      return `${point}<polyline points="${x(band - 1)},${y(previous)} ${x(band)},${y(value)}"/>`;
    });
    return `<g class="${name}">${parts.join("")}</g>`;
  });
  return titledSvg(title, [cornerLabel("Hz"), ...yGrid, ...xGrid, ...marks]);
}
