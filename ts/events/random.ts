// Seeded random numbers, so that a capture repeats exactly.

/** From 0 up to 1. */
export type Random = () => number;

/** A Weyl sequence through the finaliser of MurmurHash3. */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** From −reach to reach. */
export function nudge(random: Random, reach: number): number {
  return reach * (2 * random() - 1);
}
