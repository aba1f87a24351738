// The Float64Arrays of the kernels for occlusion, diffraction, a source's room and its loudness.

/** What a beam from the source to the listener meets. */
export const PackedOcclusion = { centreIsClear: 0, clearShare: 1, transmittedGain: 2, size: 5 } as const;

/** The taut path round edges. Its rows run from the listener. The next call reads them to follow the path. */
export const PackedDiffractionPath = { edgeCount: 0, transmittedGain: 1, edges: 4, maxEdges: 8 } as const;
/** Edges that lie close together count as one diffraction, and share its number. */
export const DiffractionEdge = { piece: 0, edge: 1, from: 2, to: 3, point: 4, diffraction: 7, stride: 8 } as const;

export const DiffractionQuery = {
  /** 0 only follows the last path. */
  search: 0,
  maxDiffractions: 1,
  oneDiffractionMetres: 2,
  candidateEdges: 3,
  rayBudget: 4,
  /** Paths that pass less of the mid band's energy, against free field, are not wanted. */
  weakestEnergy: 5,
  /** A new path must have this many times the last one's energy to replace it. */
  hysteresis: 6,
  midWavelengthMetres: 7,
  penumbraMetres: 8,
  size: 9,
} as const;

/** An estimate of the room that a source is in. */
export const SourceRoom = {
  detectorRadius: 0,
  /** The part of the detector that the source can see. */
  detectorVolume: 1,
  /** Per band, on the scale where direct sound has 1 / distance². */
  reverberantEnergy: 2,
  size: 5,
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
