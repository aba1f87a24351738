// The sizes that trade the simulation's accuracy against its time and memory.

/** Each is chosen by hand. */
export const TUNING = {
  /** Rays that look for reflections in each batch: fewer find small ones later. */
  fanRays: 1024,
  /** Ray segments in a batch: fewer make the late reverb noisier. scheduler/ray-budget.ts says how many a tick traces. */
  segments: 22000,
  /** The same for rays beyond one wall and beyond two. */
  segmentsThroughWalls: [4000, 1000],
  /**
   * Full batches of rays kept, and the most of a lower tier's smaller ones: fewer use less memory and leave the late
   * reverb noisier.
   */
  keptBatches: 16,
  mostKeptBatches: 48,
  /** A GPU traces this many times the rays, and this many of its larger batches are kept. */
  deviceRayShare: 8,
  keptDeviceBatches: 4,
  /** Batches traced at once where no kept one is of use: more make that first sound truer, and its frame longer. */
  coldBatches: 4,
  /** In real time, such a sound traces batches of this share of the rays instead, for as long as its frame allows. */
  thinBatchShare: 1 / 8,
  /**
   * Rays end at this age, or at this share of their energy (−60 dB). Ending them sooner leaves more of a decay to
   * extrapolation.
   */
  longestDecaySeconds: 16,
  energyFloor: 1e-6,
  /** The spaces that a tick traces on the routes of far sources. Fewer leave a crowd of them waiting longer. */
  routeSpacesPerTick: 8,
  /**
   * Chains solved per source, and the batches that one outlives unseen and unused. More keep rare reflections, and cost
   * every solve.
   */
  chainCapacity: 1536,
  chainLifetime: 40,
  /** Reflections per source. Weaker ones join the late reverb. Each costs the audio thread a tap. */
  reflectionTaps: 24,
  /** Taps per source with an HRIR of their own. The rest are blurred by ambisonics. */
  ownHrirTaps: 2,
  /**
   * Edges and rays that one search near the line may try, and the rays with which it may extend the graph of edges.
   * Fewer miss the way through clutter, and take more ticks to find a long way.
   */
  diffractionSearch: { edges: 96, rays: 400, graphRays: 4000 },
  /** The same for a new sound, a teleport and a query, which have no earlier path to follow. */
  firstDiffractionSearch: { edges: 160, rays: 1500, graphRays: 60000 },
  /** The same for a sound that starts in a full frame: enough for a corner or a doorway. */
  quickDiffractionSearch: { edges: 40, rays: 150, graphRays: 0 },
  /**
   * A source follows its paths over edges, and searches anew after this much motion. More is cheaper, and finds a
   * better path later.
   */
  metresPerDiffractionSearch: 0.4,
  /** The same for a long way. */
  metresPerGraphSearch: 1.5,
  /** Sources that search in one tick. The others wait. More make the slowest ticks slower. */
  diffractionSearchesPerTick: 2,
  /** The sky fan of each tick: fewer rays make an ambience waver deep indoors. */
  skyFan: { rays: 1536, followedOneIn: 3, segments: 8, wallRays: 192 },
  /** The same through the physics, ten times a second, and for a game's question. */
  thinSkyFan: { rays: 192, followedOneIn: 3, segments: 6, wallRays: 16 },
} as const;
