// The Float64Arrays of the kernels for occlusion, diffraction, a source's room and its loudness.

/** What a beam from the source to the listener meets. Only the probe measures the path difference of a way round. */
export const PackedOcclusion = {
  centreIsClear: 0,
  clearShare: 1,
  transmittedGain: 2,
  /** Negative where it has found none. */
  pathDifference: 5,
  size: 6,
} as const;

export const DiffractionQuery = {
  isBlocked: 0,
  /** Per band, in radians a metre. */
  wavenumbers: 1,
  /** 1 for the paths that also reflect. */
  reflects: 4,
  /** 0 follows the last paths over edges, and searches only if they are suddenly blocked. */
  search: 5,
  candidateEdges: 6,
  rayBudget: 7,
  /** Under 0, a search that needs the graph of edges is left unfinished, unless an audible way has just been lost. */
  graphRayBudget: 8,
  /** Paths over edges that pass less of the mid band's energy, against free field, are not wanted. */
  weakestEnergy: 9,
  size: 10,
} as const;

export const SearchOutcome = { notNeeded: 0, followed: 1, finished: 2, unfinished: 3 } as const;
/** The taut paths over edges that a source keeps. `outcome` is a `SearchOutcome`. */
export const PackedEdgePaths = { outcome: 0, energy: 1, paths: 2, count: 2 } as const;
/** Its rows run from the listener. */
export const PackedEdgePath = { edgeCount: 0, edges: 1, maxEdges: 32 } as const;
export const DiffractionEdge = { piece: 0, edge: 1, from: 2, to: 3, along: 4, stride: 5 } as const;

export const PackedDiffraction = {
  /** For a clear line: the amplitude that the things beside it leave, and that the nearest of them transmits. */
  openGain: 0,
  rimGain: 3,
  /** The ground's specular reflection, where it passes near a silhouette: 0, or how much longer it is than the line. */
  shadedPathDifference: 6,
  shadedGain: 7,
  pathCount: 10,
  reflectedCount: 11,
  /** Rows of `DiffractionRow`: room for `maxPaths`, and then those that also reflect. */
  paths: 12,
  maxPaths: 4,
  maxReflected: 6,
  /** The keys of their taps are below this. */
  mirrorIds: 2 ** 18,
} as const;
export const DiffractionRow = {
  /** The amplitude against free field over the path's own length. */
  gain: 0,
  /** From the listener to the last contact. */
  metres: 3,
  /** For a path that also reflects: the index of the one that it is an image of. */
  imageOf: 4,
  startsWithBounce: 5,
  pointCount: 6,
  /** From the listener's side. */
  points: 7,
  maxPoints: 34,
  stride: 109,
} as const;

/** The straight line's amplitudes and delay, and the factor by which energy may change. With 0 for that, any may. */
export const SlewQuery = {
  freeGain: 0,
  delaySeconds: 3,
  delayRate: 4,
  step: 5,
  /** The same for what the reflections do by themselves. */
  reflectionStep: 6,
  /** 1 where the step also holds for what a change of the delays does to the sum. */
  limitsInterference: 7,
  firstReflectionKey: 8,
  /** 1 where a faint sound may rise as a silent one does. */
  isOpening: 9,
  /** The kernel writes these two: the most that a band's energy has changed, as a factor above 1, and `TapTable.onsetShare`. */
  change: 10,
  onsetShare: 11,
  size: 12,
} as const;
/** The same of the last solve, and the tap rows that it played. Those after `wantedCount` are fading out. */
export const PlayedTaps = { freeGain: 0, delaySeconds: 3, count: 4, wantedCount: 5, taps: 6 } as const;

/** An estimate of the room that a source is in. */
export const SourceRoom = {
  detectorRadius: 0,
  /** For later sound the detector doubles its radius, up to this. */
  widestDetectorRadius: 1,
  /** Per band, on the scale where direct sound has 1 / distance². */
  reverberantEnergy: 2,
  /** For each of those radii: the part of the detector that the source can see. */
  detectorVolumes: 5,
  detectorCount: 8,
  size: 13,
} as const;

/** A row for each span of an echogram: so many of its bins, which are averaged over the same batches. */
export const EchogramSpan = {
  /** In: the weight of the batch. The span keeps the rest of what it was. */
  share: 0,
  /** Out: how many equally strong rays would make it as steady as it is. */
  samples: 1,
  /** Per octave: its energy, and the variance of that. */
  energy: 2,
  variance: 9,
  /** Per octave: the part of that energy that has gone through a wall. */
  transmitted: 16,
  stride: 23,
  bins: 12,
  count: 16,
} as const;

/** What a source's taps bring to the listener. */
export const TapSums = {
  /** Per band: the early reflections' energies, added. */
  reflectionEnergy: 0,
  /** In the mid band, where taps that arrive together interfere. All that they bring is the sum of these three. */
  midDirect: 3,
  midCross: 4,
  midReflections: 5,
  size: 6,
} as const;
