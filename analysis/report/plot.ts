// Curves as inline SVG.
import type { Curve, Plot } from "../validation/plot-data.ts";
import { AREA, lineAcross, lineDown, tickStep, titledSvg } from "./axes.ts";

const MAX_INTERVALS = 6;

function ticks(from: number, to: number): number[] {
  const step = tickStep(to - from, MAX_INTERVALS);
  const [first, last] = [Math.ceil(from / step - 1e-9), Math.floor(to / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(4)));
}

function fittedRange(curves: Curve[]): [number, number] {
  const values = curves.flatMap((curve) => Array.from(curve.values).filter(Number.isFinite));
  if (values.length === 0) return [-1, 1];
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)) - 1, values.reduce((a, b) => Math.max(a, b)) + 1];
  const step = tickStep(most - least, MAX_INTERVALS);
  return [step * Math.floor(least / step), step * Math.ceil(most / step)];
}

export function plotSvg({ title, xUnit, yUnit, curves, ...axes }: Plot): string {
  const end = axes.xEnd ?? (Math.max(0, ...curves.map((c) => (c.start ?? 0) + c.step * (c.values.length - 1))) || 1);
  const [least, most] = axes.yRange ?? fittedRange(curves);
  const { left, right, top, bottom } = AREA;
  const x = (at: number) => (left + (at / end) * (right - left)).toFixed(1);
  const y = (value: number) =>
    (top + Math.max(0, Math.min(1, (most - value) / (most - least))) * (bottom - top)).toFixed(1);
  const yGrid = ticks(least, most).map((value) => lineAcross(y(value), `${value} ${yUnit}`));
  const xGrid = ticks(0, end).map((at) => lineDown(x(at), `${at} ${xUnit}`));
  const lines = curves.map(({ name, start = 0, step, values }) => {
    const count = Math.min(values.length, Math.floor((end - start) / step + 1e-9) + 1);
    const points: string[] = [];
    for (let i = 0; i < count; i++) {
      if (!Number.isNaN(values[i])) points.push(`${x(start + i * step)},${y(values[i])}`);
    }
    return `<polyline class="${name}" points="${points.join(" ")}"/>`;
  });
  return titledSvg(title, [...yGrid, ...xGrid, ...lines]);
}
