// The properties of a player that shape its sound, and what they mean to the simulation.

import type { SourceTraits } from "../../acoustics/conditions.ts";
import { amplitudeOfDb, perBand } from "../../acoustics/math/bands.ts";
import { type Settings, SILENT_DB } from "../../shared/settings-table.ts";

export const ATTENUATION_MODELS = {
  ATTENUATION_INVERSE_DISTANCE: 0,
  ATTENUATION_INVERSE_SQUARE_DISTANCE: 1,
  ATTENUATION_LOGARITHMIC: 2,
  ATTENUATION_DISABLED: 3,
};

/** Godot's logarithmic model takes 20 dB for each factor of e. */
export const FALLOFF_EXPONENTS = [1, 2, Math.LN10, 0];
/**
 * The share of the cone's decibels that each band gets. Bass leaves a source more evenly than treble. Chosen by hand.
 */
const CONE_SHARES = [0.25, 0.5, 1];

/** A flat sound's source radius. Chosen by hand: the distance of something held in the hands. */
const FLAT_RADIUS_METRES = 0.5;

export const DEFAULT_PARAMETERS = {
  attenuation_model: 0,
  volume_db: 0,
  unit_size: 10,
  max_db: 3,
  pitch_scale: 1,
  max_distance: 0,
  source_radius: 0.25,
  doppler_strength: 1,
  emission_angle_enabled: false,
  emission_angle_degrees: 45,
  emission_angle_filter_attenuation_db: -12,
  direct_gain_db: 0,
  early_gain_db: 0,
  late_gain_db: 0,
  decay_scale: 1,
  occlusion_strength: 1,
  occlusion_floor_db: SILENT_DB,
};

export type SourceParameters = typeof DEFAULT_PARAMETERS;

const POSITIVE: string[] = ["unit_size", "pitch_scale", "source_radius", "decay_scale"];
const NOT_NEGATIVE: string[] = ["max_distance", "doppler_strength", "occlusion_strength"];

/** Why a property cannot take a value, if it cannot. */
export function refusalOf(name: keyof SourceParameters, value: unknown): string | undefined {
  if (typeof value !== "number") return undefined;
  const isSilence = name.endsWith("_db") && value === -Infinity;
  if (!Number.isFinite(value) && !isSilence) return "It must be a finite number.";
  if (POSITIVE.includes(name) && value <= 0) return "It must be above 0.";
  if (NOT_NEGATIVE.includes(name) && value < 0) return "It must not be negative.";
  if (name === "attenuation_model" && !(value in FALLOFF_EXPONENTS)) return "It must be an AttenuationModel.";
  if (name === "emission_angle_degrees" && (value < 0 || value > 90)) return "It must be between 0 and 90.";
  return undefined;
}

function gainOf(decibels: number): number {
  return decibels <= SILENT_DB ? 0 : amplitudeOfDb(decibels);
}

/** What the stock player would give at that distance. */
export function amplitudeInOpen(parameters: SourceParameters, units: number): number {
  const { unit_size: size, max_distance: farthest } = parameters;
  const curve = (size / Math.max(units, parameters.source_radius)) ** FALLOFF_EXPONENTS[parameters.attenuation_model];
  const fade = farthest > 0 ? 1 - units / farthest : 1;
  // The cap is left out, so that the nearer of two capped sounds still wins.
  return fade > 0 ? amplitudeOfDb(parameters.volume_db) * curve * fade : 0;
}

/** A flat sound has no direct path, and excites the room from about arm's length. */
export function asFlatSource(parameters: SourceParameters): SourceParameters {
  // It has all of its sound on each channel, where a voice has 0.707.
  const FLAT_GAIN_DB = 3;
  return {
    ...parameters,
    attenuation_model: ATTENUATION_MODELS.ATTENUATION_DISABLED,
    max_distance: 0,
    source_radius: FLAT_RADIUS_METRES,
    direct_gain_db: SILENT_DB,
    early_gain_db: FLAT_GAIN_DB,
    late_gain_db: FLAT_GAIN_DB,
    doppler_strength: 0,
  };
}

export function traitsOf(
  parameters: SourceParameters,
  settings: Settings,
  isLoop: boolean,
): Omit<SourceTraits, "carrier" | "housing" | "probeBody"> {
  const cone = {
    halfAngleRadians: (parameters.emission_angle_degrees * Math.PI) / 180,
    gain: perBand((band) => amplitudeOfDb(parameters.emission_angle_filter_attenuation_db * CONE_SHARES[band])),
  };
  return {
    isOneShot: !isLoop,
    radiusMetres: parameters.source_radius,
    falloff: {
      exponent: FALLOFF_EXPONENTS[parameters.attenuation_model],
      unitMetres: parameters.unit_size / settings.units_per_metre,
      loudest: amplitudeOfDb(parameters.max_db),
      maxMetres: parameters.max_distance / settings.units_per_metre,
    },
    cone: parameters.emission_angle_enabled ? cone : undefined,
    overrides: {
      directGain: gainOf(parameters.direct_gain_db) * gainOf(settings.direct_gain_db),
      earlyGain: gainOf(parameters.early_gain_db) * gainOf(settings.early_gain_db),
      lateGain: gainOf(parameters.late_gain_db) * gainOf(settings.late_gain_db),
      decayScale: parameters.decay_scale * settings.decay_scale,
      occlusionStrength: parameters.occlusion_strength * settings.occlusion_strength,
      occlusionFloor: Math.min(gainOf(Math.max(parameters.occlusion_floor_db, settings.occlusion_floor_db)), 1),
      dopplerStrength:
        parameters.doppler_strength *
        settings.doppler_strength *
        (isLoop ? settings.doppler_loops : settings.doppler_one_shots),
    },
  };
}
