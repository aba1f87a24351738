// What the game asks of the simulation. All of it is plain data, so that it can cross threads.

import type { BandValues } from "../shared/materials.ts";
import { SETTINGS } from "../shared/settings-table.ts";
import type { BedCopy } from "./ambience/ambience-bed.ts";
import { type Air, airAbsorption } from "./direct/air-absorption.ts";
import { type BackendChoice, ON_THE_CPU } from "./gpu/backend.ts";
import { amplitudeOfDb } from "./math/bands.ts";
import type { Vector } from "./math/vector.ts";
import { type Quality, TIERS } from "./scheduler/quality.ts";

export interface Conditions extends Air {
  speedOfSound: number;
  travelTime: boolean;
  diffraction: boolean;
  /** The diffraction search tries only the likeliest edges. */
  usesQuickDiffraction?: boolean;
  early: "traced" | "ism" | "off";
  late: "traced" | "probe";
  probeRays: number;
  probeBounces: number;
  quality: Quality;
  backend: BackendChoice;
}

export const DEFAULT_CONDITIONS: Conditions = {
  ...airAbsorption(SETTINGS.temperature_c.default, SETTINGS.humidity_percent.default),
  speedOfSound: SETTINGS.speed_of_sound.default,
  travelTime: true,
  diffraction: true,
  early: "traced",
  late: "traced",
  probeRays: SETTINGS.probe_rays.default,
  probeBounces: SETTINGS.probe_bounces.default,
  quality: TIERS.high,
  backend: ON_THE_CPU,
};

/** What a game changes about the physical result. Gains are amplitudes. */
export interface AcousticOverrides {
  directGain: number;
  earlyGain: number;
  lateGain: number;
  decayScale: number;
  /** Multiplies the decibels that occlusion takes from the direct sound. */
  occlusionStrength: number;
  /** The least amplitude that occlusion leaves of it. */
  occlusionFloor: number;
  dopplerStrength: number;
}

export const NO_OVERRIDES: AcousticOverrides = {
  directGain: 1,
  earlyGain: 1,
  lateGain: 1,
  decayScale: 1,
  occlusionStrength: 1,
  occlusionFloor: 0,
  dopplerStrength: 1,
};

/** The distance curve of Godot's own player. */
export interface Falloff {
  /** Amplitude is (unitMetres / distance) to this power. */
  exponent: number;
  unitMetres: number;
  /** The cap, as an amplitude. */
  loudest: number;
  /** Fades the sound to silence at this distance; 0 for never. */
  maxMetres: number;
}

export interface Cone {
  halfAngleRadians: number;
  /** Amplitudes outside it. */
  gain: BandValues;
}

/** What is true of a source until the game changes it. */
export interface SourceTraits {
  /** It does not loop, so it keeps a first echogram that is good enough. */
  isOneShot?: boolean;
  radiusMetres: number;
  falloff: Falloff;
  cone?: Cone;
  overrides: AcousticOverrides;
  /** The most that its room may raise it over the stock player, as an amplitude. Undefined for no limit. */
  roomGainLimit?: number;
  /** The listener's motion shifts its pitch only while the listener's `doppler_tracking` is on. */
  obeysDopplerTracking?: boolean;
  /** It is under the listener in the scene tree, or one moving body has them both. */
  isAttachedToListener?: boolean;
  /** The moving body that carries it, or 0. */
  carrier: number;
  /** A body that it belongs to and that stays in the world, or 0. It is left out only if the source is deep inside it. */
  housing: number;
  /** The body that the probe's rays pass through, or 0. */
  probeBody: number;
  /** Only for an ambience, which has no position. */
  bed?: BedCopy[];
}

export interface SourcePose {
  position: Vector;
  forwards: Vector;
}

/** The falloff is that of a new `AudioStreamPlayer3D`. */
export const DEFAULT_TRAITS: SourceTraits = {
  radiusMetres: 0.25,
  falloff: { exponent: 1, unitMetres: 10, loudest: amplitudeOfDb(3), maxMetres: 0 },
  overrides: NO_OVERRIDES,
  carrier: 0,
  housing: 0,
  probeBody: 0,
};
