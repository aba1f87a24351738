// Levels over time, as inline SVG.

export interface Curve {
  /** Also its CSS class. */
  name: string;
  stepSeconds: number;
  levelsDb: ArrayLike<number>;
}

export interface Plot {
  title: string;
  seconds: number;
  topDb: number;
  curves: Curve[];
}

const [WIDTH, HEIGHT] = [380, 220];
const MARGIN = { left: 50, right: 16, top: 26, bottom: 22 };
const RANGE_DB = 60;
const MAX_POINTS = 400;

function timeTicks(seconds: number): number[] {
  const decade = 10 ** Math.floor(Math.log10(seconds / 6));
  const step = decade * ([1, 2, 5].find((factor) => seconds / (factor * decade) <= 6) ?? 10);
  return Array.from({ length: Math.floor(seconds / step) + 1 }, (_, i) => Number((i * step).toPrecision(3)));
}

export function plotSvg({ title, seconds, topDb, curves }: Plot): string {
  const [right, bottom] = [WIDTH - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (time: number) => (MARGIN.left + (time / seconds) * (right - MARGIN.left)).toFixed(1);
  const y = (db: number) => (MARGIN.top + Math.min(1, (topDb - db) / RANGE_DB) * (bottom - MARGIN.top)).toFixed(1);
  const levelGrid = Array.from({ length: RANGE_DB / 10 + 1 }, (_, i) => topDb - 10 * i).map(
    (db) =>
      `<path class="grid" d="M${MARGIN.left} ${y(db)}H${right}"/>` +
      `<text x="${MARGIN.left - 5}" y="${y(db)}" dy="4" text-anchor="end">${db} dB</text>`,
  );
  const timeGrid = timeTicks(seconds).map(
    (time) =>
      `<path class="grid" d="M${x(time)} ${MARGIN.top}V${bottom}"/>` +
      `<text x="${x(time)}" y="${HEIGHT - 6}" text-anchor="middle">${time} s</text>`,
  );
  const lines = curves.map(({ name, stepSeconds, levelsDb }) => {
    const count = Math.min(levelsDb.length, Math.floor(seconds / stepSeconds) + 1);
    const points: string[] = [];
    for (let i = 0; i < count; i += Math.ceil(count / MAX_POINTS)) {
      if (!Number.isNaN(levelsDb[i])) points.push(`${x(i * stepSeconds)},${y(levelsDb[i])}`);
    }
    return `<polyline class="${name}" points="${points.join(" ")}"/>`;
  });
  const heading = `<text class="title" x="${MARGIN.left}" y="15">${title}</text>`;
  const body = [heading, ...levelGrid, ...timeGrid, ...lines].join("");
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">${body}</svg>`;
}
