// What every plot has: its size, its grid and its title.
import { escaped } from "./page.ts";

const [WIDTH, HEIGHT] = [380, 220];
const LABEL_Y = HEIGHT - 6;
const LABEL_X_GAP = 5;

/** Where the data goes. */
export const AREA = { left: 56, right: WIDTH - 16, top: 26, bottom: HEIGHT - 22 };

/** 1, 2 or 5 times a power of ten. */
export function tickStep(span: number, mostIntervals: number): number {
  const decade = 10 ** Math.floor(Math.log10(span / mostIntervals));
  return decade * ([1, 2, 5].find((factor) => span / (factor * decade) <= mostIntervals) ?? 10);
}

export function lineAcross(y: string, label: string): string {
  return (
    `<path class="grid" d="M${AREA.left} ${y}H${AREA.right}"/>` +
    `<text x="${AREA.left - LABEL_X_GAP}" y="${y}" dy="4" text-anchor="end">${label}</text>`
  );
}

export function lineDown(x: string, label: string): string {
  return (
    `<path class="grid" d="M${x} ${AREA.top}V${AREA.bottom}"/>` +
    `<text x="${x}" y="${LABEL_Y}" text-anchor="middle">${label}</text>`
  );
}

export function cornerLabel(label: string): string {
  return `<text x="${AREA.left - LABEL_X_GAP}" y="${LABEL_Y}" text-anchor="end">${label}</text>`;
}

export function titledSvg(title: string, parts: string[]): string {
  const heading = `<text class="title" x="${AREA.left}" y="15">${escaped(title)}</text>`;
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${escaped(title)}">${heading}${parts.join("")}</svg>`;
}
