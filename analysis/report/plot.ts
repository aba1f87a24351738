// Curves as inline SVG.

export interface Curve {
  /** Also its CSS class. */
  name: string;
  /** Where the first value lies; by default at 0. */
  start?: number;
  step: number;
  values: ArrayLike<number>;
}

export interface Plot {
  title: string;
  xUnit: string;
  yUnit: string;
  /** By default, both fit the curves. */
  xEnd?: number;
  yRange?: [bottom: number, top: number];
  curves: Curve[];
}

const [WIDTH, HEIGHT] = [380, 220];
const MARGIN = { left: 56, right: 16, top: 26, bottom: 22 };
const MAX_INTERVALS = 6;

export function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function tickStep(span: number): number {
  const decade = 10 ** Math.floor(Math.log10(span / MAX_INTERVALS));
  return decade * ([1, 2, 5].find((factor) => span / (factor * decade) <= MAX_INTERVALS) ?? 10);
}

function ticks(from: number, to: number): number[] {
  const step = tickStep(to - from);
  const [first, last] = [Math.ceil(from / step - 1e-9), Math.floor(to / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(4)));
}

function fittedRange(curves: Curve[]): [number, number] {
  const values = curves.flatMap((curve) => Array.from(curve.values).filter(Number.isFinite));
  if (values.length === 0) return [-1, 1];
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)) - 1, values.reduce((a, b) => Math.max(a, b)) + 1];
  const step = tickStep(most - least);
  return [step * Math.floor(least / step), step * Math.ceil(most / step)];
}

export function plotSvg({ title, xUnit, yUnit, curves, ...axes }: Plot): string {
  const end = axes.xEnd ?? (Math.max(0, ...curves.map((c) => (c.start ?? 0) + c.step * (c.values.length - 1))) || 1);
  const [least, most] = axes.yRange ?? fittedRange(curves);
  const [right, bottom] = [WIDTH - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (at: number) => (MARGIN.left + (at / end) * (right - MARGIN.left)).toFixed(1);
  const y = (value: number) =>
    (MARGIN.top + Math.max(0, Math.min(1, (most - value) / (most - least))) * (bottom - MARGIN.top)).toFixed(1);
  const yGrid = ticks(least, most).map(
    (value) =>
      `<path class="grid" d="M${MARGIN.left} ${y(value)}H${right}"/>` +
      `<text x="${MARGIN.left - 5}" y="${y(value)}" dy="4" text-anchor="end">${value} ${yUnit}</text>`,
  );
  const xGrid = ticks(0, end).map(
    (at) =>
      `<path class="grid" d="M${x(at)} ${MARGIN.top}V${bottom}"/>` +
      `<text x="${x(at)}" y="${HEIGHT - 6}" text-anchor="middle">${at} ${xUnit}</text>`,
  );
  const lines = curves.map(({ name, start = 0, step, values }) => {
    const count = Math.min(values.length, Math.floor((end - start) / step + 1e-9) + 1);
    const points: string[] = [];
    for (let i = 0; i < count; i++) {
      if (!Number.isNaN(values[i])) points.push(`${x(start + i * step)},${y(values[i])}`);
    }
    return `<polyline class="${name}" points="${points.join(" ")}"/>`;
  });
  const heading = `<text class="title" x="${MARGIN.left}" y="15">${escaped(title)}</text>`;
  const body = [heading, ...yGrid, ...xGrid, ...lines].join("");
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${escaped(title)}">${body}</svg>`;
}
