/** Uniform in [0, 1). */
export type Random = () => number;

/** Doty-Humphrey's sfc32. Each list of whole numbers names its own stream. */
export function seededRandom(...seeds: number[]): Random {
  let [a, b, c, counter] = [0x9e3779b9 | 0, 0x243f6a88, 0xb7e15162 | 0, 1];
  const next = () => {
    const result = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  };
  for (const seed of seeds) {
    a ^= seed;
    for (let i = 0; i < 16; i++) next();
  }
  return next;
}
