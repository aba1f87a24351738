// Figures against frequency as inline SVG: a point for each band, and a gap where there is no figure.
import { escaped } from "../plot.ts";

export interface BandPlot {
  title: string;
  unit: string;
  bandsHz: number[];
  /** Each name is also a CSS class. */
  lines: { name: string; values: (number | null)[] }[];
  /** Values that the axis must reach, whatever the lines do. */
  including: number[];
}

const [WIDTH, HEIGHT] = [380, 220];
const AREA = { left: 56, right: WIDTH - 16, top: 26, bottom: HEIGHT - 22 };
const MAX_INTERVALS = 5;
const MAX_LABELS = 8;

function gridValues(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const span = most - least || 1;
  const decade = 10 ** Math.floor(Math.log10(span / MAX_INTERVALS));
  const step = decade * ([1, 2, 5].find((factor) => span / (factor * decade) <= MAX_INTERVALS) ?? 10);
  const [first, last] = [Math.floor(least / step), Math.ceil((least + span) / step)];
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

export function bandPlotSvg({ title, unit, bandsHz, lines, including }: BandPlot): string {
  const grid = gridValues([...including, ...lines.flatMap(({ values }) => values.filter((value) => value !== null))]);
  const [least, most] = [grid[0], grid[grid.length - 1]];
  const x = (band: number) => (AREA.left + ((band + 0.5) / bandsHz.length) * (AREA.right - AREA.left)).toFixed(1);
  const y = (value: number) => (AREA.top + ((most - value) / (most - least)) * (AREA.bottom - AREA.top)).toFixed(1);
  const yGrid = grid.map(
    (value) =>
      `<path class="grid" d="M${AREA.left} ${y(value)}H${AREA.right}"/>` +
      `<text x="${AREA.left - 5}" y="${y(value)}" dy="4" text-anchor="end">${value} ${unit}</text>`,
  );
  const stride = Math.ceil(bandsHz.length / MAX_LABELS);
  const labelled = Math.max(0, bandsHz.indexOf(1000)) % stride;
  const xGrid = bandsHz.map((hz, band) =>
    band % stride === labelled
      ? `<path class="grid" d="M${x(band)} ${AREA.top}V${AREA.bottom}"/>` +
        `<text x="${x(band)}" y="${HEIGHT - 6}" text-anchor="middle">${hz}</text>`
      : "",
  );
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
  const heading = `<text class="title" x="${AREA.left}" y="15">${escaped(title)}</text>`;
  const xUnit = `<text x="${AREA.left - 5}" y="${HEIGHT - 6}" text-anchor="end">Hz</text>`;
  const body = [heading, xUnit, ...yGrid, ...xGrid, ...marks].join("");
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${escaped(title)}">${body}</svg>`;
}
