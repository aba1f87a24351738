// The one definition of every constant that TypeScript, C++ and GLSL share. tools/codegen/constants.ts writes them out:
// `MAX_ORDER` is `kMaxOrder` in C++, and keeps its name in GLSL.

// Geometry

/** The length of a ray that has no end. Chosen by hand. It has to exceed the size of any level. */
export const FAR_METRES = 2e4;
/**
 * The seal: triangles are this much larger than drawn, which shuts cracks and T-junctions. Chosen by hand. More shuts
 * wider cracks, but blocks rays that pass close to an edge.
 */
export const SEAL_METRES = 3e-4;
/** The children of a BVH node, which fill an AVX2 register. */
export const BVH_NODE_WIDTH = 8;
/** The triangles that are tested at once, which fill an SSE register or a shader's `vec4`. */
export const TRIANGLE_PACKET_WIDTH = 4;
/** A face's material index is one byte. */
export const MAX_SHAPE_MATERIALS = 256;
/**
 * Of a voxel grid: the cells along one axis, and in all. At two bytes a cell, the largest grid takes 256 MB. Both were
 * chosen by hand; the ids of its edges must fit 31 bits. A larger level uses several grids.
 */
export const MAX_CELLS_ALONG = 4096;
export const MAX_GRID_CELLS = 512 ** 3;
/** The part of a voxel that is empty. */
export const AIR_PART = -1;

// Propagation

/** Where formulas are evaluated for each band. */
export const LOW_BAND_HZ = 125;
export const MID_BAND_HZ = 800;
export const HIGH_BAND_HZ = 5000;
/** The octaves of the ray tracer and the late reverb. The first reaches down to 0 Hz, and the last to the top. */
export const OCTAVE_CENTRES_HZ = [125, 250, 500, 1000, 2000, 4000, 8000] as const;
/**
 * Where the late reverb's octaves meet. Air makes the top ones differ most, and the slower of two neighbours then sets
 * what is heard between them, so the last two edges are low. Chosen by hand against the reference in four large rooms:
 * 2500 Hz leaves the high band's decay 8 % short, and the usual 2828 Hz up to 17 % long.
 */
export const OCTAVE_EDGES_HZ = [177, 354, 707, 1414, 2600, 5200] as const;
export const OCTAVE_COUNT = OCTAVE_CENTRES_HZ.length;
/**
 * Per band, then per octave: how much the octave counts when octaves are summed up as low, mid and high. Each band is
 * read at its centre, as taps and queries evaluate it. The mid band's shares are right for a wall's 6 dB per octave.
 */
export const OCTAVE_SHARES_OF_BANDS = [
  [1, 0, 0, 0, 0, 0, 0],
  [0, 0, 0.2, 0.8, 0, 0, 0],
  [0, 0, 0, 0, 0, 0.68, 0.32],
].flat();
/**
 * The most bounces of an early reflection. Paths with more join the late reverb. In a box it gives 62 image sources,
 * which just fit in a tap table.
 */
export const MAX_ORDER = 3;
/**
 * Smaller surfaces give no reflection of their own, and their energy joins the late reverb. Chosen by hand. A lower
 * limit fills the cache with chains.
 */
export const SMALLEST_REFLECTOR_SQUARE_METRES = 0.2;
/**
 * Russian roulette. Most of the energy is in the first bounces and most of the cost in the last, so at each of these
 * levels, −7 and −20 dB, half of the rays end and the others count double. Both were chosen by hand. Higher levels give
 * more rays to the start of the reverb, and a noisier end.
 */
export const ROULETTE_LEVELS = [0.2, 0.01] as const;
/** The weight window compares rays at so many path lengths, or ages. Chosen by hand, to reach 14 km. */
export const WINDOW_AGES = 48;
/**
 * Against the mean of its age, a ray under the first plays Russian roulette, and one of twice the second is split. Both were
 * chosen by hand. A narrower window evens the rays out more, and splits and ends more of them.
 */
export const WINDOW_WEAK_STRENGTH = 0.8;
export const WINDOW_BRANCH_STRENGTH = 1.25;
/** A weak ray survives with the chance of its strength, or at least this. Chosen by hand. Less makes a survivor count more. */
export const WINDOW_LEAST_SURVIVAL = 0.25;
/**
 * A ray is split into at most this many branches at once, and not again once it is down to this share. Both were chosen by
 * hand. They keep one ray from using up the budget.
 */
export const WINDOW_MAX_BRANCHES = 4;
export const WINDOW_LEAST_SHARE = 1 / 64;
/** An octave whose mean is fainter (−50 dB) has no say. Chosen by hand. Less spends rays on what is no longer heard. */
export const WINDOW_FAINTEST_MEAN = 1e-5;
/** A band of a ray with a smaller share of its energy counts as silent, which keeps sums out of the denormals. */
export const NEGLIGIBLE_SHARE = 1e-10;
/** Chosen by hand. Each bounce costs a cast for every ray. */
export const MAX_PROBE_BOUNCES = 16;
/** The simulation's ticks a second, in all tiers but the lowest. Chosen by hand: more follow sooner, and cost more. */
export const USUAL_TICK_HZ = 20;

// Rendering

/** The size of the blocks in which Godot mixes. */
export const BLOCK_FRAMES = 512;
/** Chosen by hand. A bus takes memory only once it is opened, but each block looks at every slot. */
export const MAX_BUSES = 64;
/**
 * The hard limit, which sizes the queues so that the audio thread never allocates. Chosen by hand, above the largest
 * voice budget.
 */
export const MAX_VOICES = 1024;
/**
 * Besides those, so many may have only their late reverb left to play. Past that the oldest end. Chosen by hand:
 * each is followed by the simulation, and costs the audio thread a little.
 */
export const MAX_TAILS = 256;
/**
 * Seconds of delay gained per second. Pitch is 1 − rate, so the Doppler shift stops at an octave up and down. Chosen by
 * hand. A wider range would read more of the delay line in a block than kSharedFrames (delay_line.cpp) allows for.
 */
export const MIN_DELAY_RATE = -1;
export const MAX_DELAY_RATE = 0.5;
/** Of the bytes that analysis/hrtf/pack.ts writes. */
export const HRTF_FORMAT_VERSION = 1;
/** No sound reaches an ear sooner than this before the middle of the head. It adds to the renderer's latency. */
export const HRTF_LEAD_SECONDS = 0.0005;
