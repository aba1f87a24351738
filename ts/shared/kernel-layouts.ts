// The Float64Arrays that the ray kernels read and write. Lengths are metres, directions are unit vectors in the world.

/** What is wrong with the triangles that a shape was made of: counts of them, and then of edges. */
export const Flaws = {
  given: 0,
  notFinite: 1,
  withoutArea: 2,
  /** Edges at which a part that would otherwise be closed changes the way that it faces. */
  flipped: 3,
  size: 4,
} as const;

/** What is known of the space behind a face. extension/geometry/shape.h describes each. */
export const Solidity = { sheet: 0, closed: 1, convex: 2, voxel: 3 } as const;

/** In an Int32Array: a box of voxels by its low cell and the cell just past its high one, and then their part. */
export const VoxelBox = { low: 0, high: 3, part: 6, stride: 7 } as const;

/** Three basis columns, then the origin. */
export const Transform = { stride: 12 } as const;

/** One placed shape of a mesh. Bands are low, mid, high. */
export const Part = {
  enabled: 0,
  /** Parts that a query leaves out together share this number. */
  body: 1,
  reflectance: 2,
  scattering: 5,
  /** A run of solid of mass m passes 1 / (1 + m²) of the energy. */
  massPerMetre: 8,
  sheetMetres: 11,
  /** For the late reverb. */
  reflectanceOctaves: 12,
  scatteringOctaves: 19,
  stride: 26,
} as const;

/** Where a piece stands: a rigid transform, then 1 if it is expected to move. */
export const Pose = { moving: 12, stride: 13 } as const;

/** One batch of rays from the listener. */
export const TraceQuery = {
  listener: 0,
  seed: 3,
  /** The rays of one golden-angle fan, a power of two. All of them reach order 3. */
  fanRays: 4,
  /** Rays are followed to their end until this many segments are spent. */
  segments: 5,
  /** The same, for rays that have passed through one wall and through two. */
  segmentsThroughWalls: 6,
  /** By octave. */
  airPerMetre: 8,
  maxPathMetres: 15,
  /** A ray ends when this share of its energy is left. */
  energyFloor: 16,
  smallestReflectorSquareMetres: 17,
  /** 0 lets a ray bounce until its energy is spent. */
  maxBounces: 18,
  size: 19,
} as const;

/** Moves a point out of any solid that it is in. */
export const Placement = {
  /** In and out. */
  point: 0,
  /** A point exactly on a sheet goes to this point's side. */
  towards: 3,
  /** How far a point may be moved out of a solid. */
  reachMetres: 6,
  /** Out: no surface is nearer than this. */
  clearance: 7,
  /** 1 where a buried point comes out on the side of `towards`, though another be nearer. */
  keepsSide: 8,
  size: 9,
} as const;

/** The moving pieces that enclose a point, as a vehicle's cabin does. */
export const PackedCabin = {
  point: 0,
  /** A point that is this far into a wall comes out on the side of `towards`. */
  reachMetres: 3,
  towards: 4,
  /** This share of the rays from the point must meet the pieces. */
  minShare: 7,
  /** In and out: the piece that the others are taken to move with. */
  piece: 8,
  /** Out, from here on: its body and pose, and a box round them all in its coordinates. */
  body: 9,
  pose: 10,
  low: 22,
  high: 25,
  size: 28,
} as const;

/**
 * One source and the listener, as every per-source kernel takes them.
 * After `size` come the ranges of parts that the source is inside, and that its paths leave out.
 */
export const PackedPair = {
  source: 0,
  listener: 3,
  listenerVelocity: 6,
  sourceRadius: 9,
  listenerRadius: 10,
  sourceClearance: 11,
  listenerClearance: 12,
  ignoredBody: 13,
  timeSeconds: 14,
  speedOfSound: 15,
  /** Energy lost to the air, in nepers. */
  airPerMetre: 16,
  /** The cone: its axis, the cosines between which it fades, and the amplitudes outside it. */
  coneAxis: 19,
  coneInnerCosine: 22,
  coneOuterCosine: 23,
  coneGain: 24,
  size: 27,
} as const;

/** Where a sound is at a tick. One that is not placed stays where it was. */
export const SourcePoseRow = { id: 0, isPlaced: 1, position: 2, forwards: 5, stride: 8 } as const;

/** A row of a source's trajectory, oldest first. */
export const Waypoint = { timeSeconds: 0, position: 1, velocity: 4, stride: 7 } as const;

/** The travel of sound from a moving source to a point, and from there along a fixed path to the listener. */
export const TimeOfFlight = {
  anchor: 0,
  remainingMetres: 3,
  /** From the listener. Zero where the anchor is the listener. */
  arrival: 4,
  /** Out, from here on. */
  delaySeconds: 7,
  delayRate: 8,
  emittedAt: 9,
  /** Spreading, air and cone. */
  gain: 12,
  size: 15,
} as const;

/** How the delays that are heard follow the true ones. */
export const DopplerQuery = {
  /** Since the last table. */
  elapsedSeconds: 0,
  straightSeconds: 1,
  straightRate: 2,
  strength: 3,
  /** 1 where the heard delays move by their rates, and 0 where they move as far as the true ones have. */
  directFollowsRate: 4,
  reflectionsFollowRate: 5,
  firstReflectionKey: 6,
  size: 7,
} as const;

/** One for each tap, and one each for the straight path and the late reverb. */
export const HeardDelay = { key: 0, trueSeconds: 1, rate: 2, heardSeconds: 3, stride: 4, extraRows: 2 } as const;

/**
 * A row for each bin. Bin i begins `firstSeconds` × (2^(i / binsPerDoubling) − 1) after sound could arrive in a straight
 * line.
 */
export const Echogram = {
  /** Per octave. */
  energy: 0,
  /** How many rays the bin rests on. */
  rays: 7,
  /** xyz, twice: arrival directions weighted by the energy of the first `bassOctaves`, and by that of the others. */
  bassDirection: 8,
  trebleDirection: 11,
  stride: 14,
  bassOctaves: 2,
  binCount: 192,
  binsPerDoubling: 24,
  firstSeconds: 0.08,
} as const;

/** An exponential decay, to be added to an echogram. */
export const ExponentialDecay = {
  onsetSeconds: 0,
  /** xyz. Its length is 0 for diffuse sound, and 1 for a plane wave. */
  direction: 1,
  /** Both per octave. */
  energy: 4,
  decaySeconds: 11,
  size: 18,
} as const;

/** An echogram in a few figures, for loudness, queries and displays. */
export const ReverbSummary = {
  /** Both per band. The decay is the T30. */
  energy: 0,
  decaySeconds: 3,
  size: 6,
} as const;
