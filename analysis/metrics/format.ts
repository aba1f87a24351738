// A figure as text, alone or with its confidence interval.

export function formatNumber(value: number | null, digits = 2): string {
  return value === null ? "-" : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
}

export function withInterval(value: number | null, interval: number | null): string {
  return `${formatNumber(value)}${value === null || interval === null ? "" : ` ±${formatNumber(Math.ceil(100 * interval) / 100)}`}`;
}
