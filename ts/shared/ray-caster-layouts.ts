// The Float64Arrays of the kernels that need nothing but ray casts: the probe and the sky fan.

export const ProbeQuery = {
  origin: 0,
  /** Bounces are joined to this point by `shadowRays` further rays. */
  listener: 3,
  seed: 6,
  rays: 7,
  bounces: 8,
  shadowRays: 9,
  ignoredBody: 10,
  airPerMetre: 11,
  size: 14,
} as const;

/** Sums over the rays of a probe: this header, `maxWalls` rows of `Wall`, then a `ProbeSegment` for each bounce. */
export const Probe = {
  isBuried: 0,
  /** The sum of the first segments' cubed lengths, without the rays that escape at once or after their first bounce. */
  cubicMetres: 1,
  /** Per band: of a source at the origin, on the scale where direct sound has 1 / distance². */
  reverberantEnergy: 2,
  /** How much the rate of meeting walls differs among directions: its variance over its squared mean. */
  directionSpread: 5,
  wallCount: 6,
  walls: 7,
  maxWalls: 8,
} as const;

/** A plane that the rays' first segments have met. The most often met comes first. */
export const Wall = { normal: 0, offset: 3, stride: 4 } as const;

/** Sums over the segments of one order. */
export const ProbeSegment = {
  rays: 0,
  hits: 1,
  /** Of the hits alone, as is all that follows. */
  metres: 2,
  squareMetres: 3,
  reflectance: 4,
  scattering: 7,
  /** What is left of the rays' energy, which starts at 1 each. */
  energy: 10,
  /** What the bounce sends to the listener, on the scale where direct sound has 1 / distance². */
  heard: 13,
  /** Its mid band if nothing were in the way, and what it would send back to the origin. */
  heardInOpen: 16,
  heardAtOrigin: 17,
  /** The directions and path lengths of what is heard, weighted by its mid band. */
  direction: 18,
  heardMetres: 21,
  stride: 22,
} as const;

/** Rays from `from`, each to `offset` plus one of some points. */
export const SightLines = { from: 0, offset: 3, ignoredBody: 6, size: 7 } as const;

/** The energy that each wall reflects specularly from the source to the listener: 0 where either segment is blocked. */
export const SpecularEnergy = { stride: 3 } as const;

export const SkyQuery = {
  listener: 0,
  seed: 3,
  rays: 4,
  /** One ray in this many is followed past its first hit, for up to `segments` segments. */
  followedOneIn: 5,
  segments: 6,
  /** Rays that are sent on through what they meet. */
  wallRays: 7,
  /** Rays start within this distance of the listener. */
  blurMetres: 8,
  airPerMetre: 9,
  size: 12,
} as const;

/** Means over the rays of a sky fan, so that fans can be averaged. The sky alone, with no ground, has energy 1. */
export const SkyFan = {
  /** The share of rays that reach the sky at once, and of followed ones that never leave. */
  open: 0,
  enclosed: 1,
  /** The shares that meet a roof, and that find the sky just beyond it. */
  roofed: 2,
  thinlyRoofed: 3,
  /** Per band: what is found after two bounces or more. */
  scattered: 4,
  /** Per band, summed over those later segments: the energy that sets out on them, and that is left after them. */
  before: 7,
  after: 10,
  /** Per band: the energy that is still on its way at the end. */
  left: 13,
  /** Summed over the bands: the squares of what single rays have added to `scattered`, and to `bounced`. */
  scatteredVariance: 16,
  bouncedVariance: 17,
  /** A row of `SkyBin` for each octant: bit 0 is +x, bit 1 +y and bit 2 +z. */
  direct: 18,
  bounced: 66,
  octants: 8,
  size: 114,
} as const;

/** Its direction is weighted by the energy of all bands. */
export const SkyBin = { energy: 0, direction: 3, stride: 6 } as const;

/** Where a ray from the listener meets something that rain falls on. */
export const RainSpot = { listener: 0, direction: 3, reachMetres: 6, point: 7, transmitted: 10, size: 13 } as const;
