// The one definition of every packed layout and enumeration that TypeScript and C++ share.
// tools/codegen/layout-header.ts writes it out as C++; a field's value is its offset in elements.

export * from "./debug-layouts.ts";
export * from "./gpu-layouts.ts";
export * from "./kernel-layouts.ts";
export * from "./path-layouts.ts";
export * from "./ray-caster-layouts.ts";

/** Raise it with any change to a layout. Each side checks the other's at start-up. */
export const LAYOUT_VERSION = 3;

export const Bands = { count: 3, lowMidHz: 250, midHighHz: 2500 } as const;

export const OutputMode = {
  headphones: 0,
  speakers: 1,
  omni: 2,
  surround31: 3,
  surround51: 4,
  surround71: 5,
  count: 6,
} as const;

/** A voice goes through them in this order. `pollVoices` adds the last to one of the others. */
export const VoiceState = { playing: 0, ringingOut: 1, reverberating: 2, done: 3, hadBadSamples: 4 } as const;

/** How the samples of a sound file are stored. */
export const SampleKind = { signedInteger: 0, unsignedInteger: 1, floatingPoint: 2 } as const;

/** It starts a packed HRTF set, in 32-bit floats. analysis/hrtf/pack.ts describes the rest. */
export const HrtfHeader = {
  version: 0,
  rateHz: 1,
  directionCount: 2,
  responseFrames: 3,
  decoderFrames: 4,
  size: 5,
} as const;

/**
 * A tap table is one Float64Array: this header, then `tapCount` taps, and then the nodes of the late reverb's envelope.
 * Gains are amplitudes, per unit of the voice's volume.
 */
export const TapTable = {
  version: 0,
  /** The game time at which the delays hold. */
  timeSeconds: 1,
  /** The loudness cap: the voice plays at min(its volume, this). */
  volumeCeiling: 2,
  tapCount: 3,
  /**
   * The straight line's delay, through which the late reverb is fed. It glides like a tap's, and is crossfaded when its
   * key changes.
   */
  reverbKey: 4,
  reverbDelaySeconds: 5,
  reverbDelayRate: 6,
  /** It acts on what goes into the reverb, and the envelope on what comes out. */
  reverbGain: 7,
  /** A whole number that picks the reverb's fine structure. */
  reverbSeed: 8,
  /** Three vectors in the world: the axes along which the envelope's directions are given. */
  reverbAxes: 9,
  /** The gains take this long to reach the table's, if that is more than the usual ramp. */
  rampSeconds: 18,
  /**
   * It changes when the source jumps. What was sent before then rings out in the envelope that it had. At 0, any such tail
   * fades out, since the listener has left too.
   */
  reverbPlace: 19,
  /** So much of the gains' change comes at once, and the ramp makes up the rest. It is for a rise from near silence. */
  onsetShare: 20,
  /** With no new table, the delays keep their rates for this long, if that is more than usual. */
  coastSeconds: 21,
  taps: 22,
  maxTaps: 64,
} as const;

/**
 * An envelope is a sum of triangles of energy. A node's peaks `step` spacings after the reverb's delay, and reaches one
 * spacing either way. The spacing is `finestSeconds` × 2^`scale`.
 */
export const EnvelopeNode = {
  octave: 0,
  scale: 1,
  step: 2,
  /** A tap of gain 1 has the energy 1 in every octave. */
  energy: 3,
  /** xyz: from the listener to where it comes from. Its length is 0 for diffuse sound, and 1 for a plane wave. */
  direction: 4,
  stride: 7,
  finestSeconds: 0.016 / 3,
  scaleCount: 7,
  /** No node peaks later. */
  longestSeconds: 21,
  maxPerOctave: 96,
  /** The reverb begins when this share of its energy has come. Chosen by hand: less lets one stray ray set it. */
  onsetShare: 0.02,
} as const;

/** A player's distance curve, as its properties give it. */
export const DistanceCurve = { model: 0, volumeDb: 1, unitSize: 2, maxDistance: 3, stride: 4 } as const;

/** The renderer's load. */
export const AudioLoad = {
  /** The time that a block takes, as a share of its budget, over about a fifth of a second. */
  load: 0,
  /** Since the start: all blocks, and those that took longer than they last. */
  blocks: 1,
  lateBlocks: 2,
  taps: 3,
  hrirs: 4,
  /** 1 while the governor allows fewer of either than the budgets do. */
  isShedding: 5,
  size: 6,
} as const;

export const Tap = {
  /** A whole number that names the path. */
  key: 0,
  delaySeconds: 1,
  /** Seconds of delay gained per second. */
  delayRate: 2,
  /** xyz: the unit vector, in the world, from the listener to where the sound comes from. */
  direction: 3,
  /** Low, mid, high. */
  gain: 6,
  /** 1 to render it through an HRIR of its own, 0 through ambisonics. */
  ownHrir: 9,
  stride: 10,
} as const;
