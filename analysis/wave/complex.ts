export type Complex = readonly [real: number, imaginary: number];

export const plus = (a: Complex, b: Complex): Complex => [a[0] + b[0], a[1] + b[1]];
export const times = (a: Complex, b: Complex): Complex => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
export const scaled = (a: Complex, factor: number): Complex => [a[0] * factor, a[1] * factor];
export const energyOf = (a: Complex) => a[0] * a[0] + a[1] * a[1];
export const polar = (size: number, radians: number): Complex => [size * Math.cos(radians), size * Math.sin(radians)];
export const over = (a: Complex, b: Complex): Complex => scaled(times(a, [b[0], -b[1]]), 1 / energyOf(b));

/** The root whose real part is positive, of a number whose own real part is. */
export function squareRoot([real, imaginary]: Complex): Complex {
  const rootReal = Math.sqrt((Math.sqrt(real * real + imaginary * imaginary) + real) / 2);
  return [rootReal, imaginary / (2 * rootReal)];
}
