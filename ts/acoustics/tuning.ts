/** What accuracy costs. */
export const TUNING = {
  /** Rays that look for reflections each tick: fewer find small ones later. */
  fanRays: 1024,
  /** Ray segments a tick: fewer make the tail noisier while things move. */
  segments: 24000,
  /** The same for rays beyond one wall and beyond two. */
  segmentsThroughWalls: [6000, 1500],
  /** Batches of rays kept: fewer use less memory and leave a still scene noisier. */
  keptBatches: 16,
  /** A device walks this many times the rays, and this many of its larger batches are kept. */
  deviceRayShare: 8,
  keptDeviceBatches: 4,
  /** Batches traced at once where no kept one is of use: more make that first sound truer, and its frame longer. */
  coldBatches: 4,
  /** In real time, such a sound traces batches of this share of the rays instead, for as long as its frame allows. */
  thinBatchShare: 1 / 8,
  /** Rays end at this age, or at this share of their energy. */
  longestDecaySeconds: 16,
  energyFloor: 1e-6,
  /** Square metres. Smaller surfaces give no echo of their own; their energy joins the tail. */
  smallestMirrorArea: 0.2,
  /** Chains solved per source, and the batches that one outlives unseen and unused. */
  chainCapacity: 1536,
  chainLifetime: 40,
  /** Echoes per source. Weaker ones join the tail. */
  reflectionTaps: 24,
  /** Taps per source with an HRIR of their own. The rest are blurred by ambisonics. */
  ownHrirTaps: 2,
  /** Edges and rays that one search for a bent path may try: fewer miss the way through clutter. */
  bendCandidates: 160,
  bendRays: 1500,
  /** The same for a sound that starts in a full frame: enough for a kerb, a corner or a doorway. */
  hurriedBendCandidates: 40,
  hurriedBendRays: 150,
  /** A moving pair follows its bent path, and searches anew every this many ticks. */
  ticksPerBendSearch: 3,
  /** The sky fan of each tick: fewer rays make an ambience waver deep indoors. */
  skyFan: { rays: 1536, followedOneIn: 3, legs: 8, wallRays: 192 },
  /** The same through the physics, ten times a second, and for a game's question. */
  thinSkyFan: { rays: 192, followedOneIn: 3, legs: 6, wallRays: 16 },
} as const;
