// The Float64Arrays of the kernels for occlusion, diffraction, the space round a source and its loudness.

/** What a beam from the source to the listener meets. */
export const Cover = { centreIsClear: 0, clearShare: 1, throughGain: 2, size: 5 } as const;

/** The taut path round edges. Its rows run from the listener, and are read again to follow it. */
export const BentPath = { edgeCount: 0, legGain: 1, edges: 4, maxEdges: 8 } as const;
export const BentEdge = { piece: 0, edge: 1, from: 2, to: 3, point: 4, bend: 7, stride: 8 } as const;

export const BendQuery = {
  /** 0 only follows the last path. */
  search: 0,
  maxBends: 1,
  oneBendMetres: 2,
  candidateEdges: 3,
  rayBudget: 4,
  /** Paths that pass less of the mid band's energy, against free field, are not wanted. */
  weakestEnergy: 5,
  /** The last path counts this many times its energy. */
  loyalty: 6,
  midWavelengthMetres: 7,
  penumbraMetres: 8,
  size: 9,
} as const;

/** The space round a source. */
export const Survey = {
  detectorRadius: 0,
  /** The part of the detector that the source can see. */
  detectorVolume: 1,
  /** Per band, on the scale where direct sound has 1 / distance². */
  reverberantEnergy: 2,
  size: 5,
} as const;

/** What a source's taps bring to the listener. */
export const TapSums = {
  /** Per band: the echoes' energies, added. */
  echoEnergy: 0,
  /** In the mid band, where taps that arrive together interfere. All that they bring is the sum of these three. */
  midDirect: 3,
  midCross: 4,
  midEchoes: 5,
  size: 6,
} as const;
