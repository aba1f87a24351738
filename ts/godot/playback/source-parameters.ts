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
/** Bass leaves a source more evenly than treble. */
const CONE_SHARES = [0.25, 0.5, 1];

export const DEFAULT_CHARACTER = {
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

export type Character = typeof DEFAULT_CHARACTER;

const POSITIVE: string[] = ["unit_size", "pitch_scale", "source_radius", "decay_scale"];
const NOT_NEGATIVE: string[] = ["max_distance", "doppler_strength", "occlusion_strength"];

/** Why a property cannot take a value, if it cannot. */
export function refusalOf(name: keyof Character, value: unknown): string | undefined {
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
export function amplitudeInOpen(character: Character, units: number): number {
  const { unit_size: size, max_distance: farthest } = character;
  const curve = (size / Math.max(units, character.source_radius)) ** FALLOFF_EXPONENTS[character.attenuation_model];
  const fade = farthest > 0 ? 1 - units / farthest : 1;
  // The cap is left out, so that the nearer of two capped sounds still wins.
  return fade > 0 ? amplitudeOfDb(character.volume_db) * curve * fade : 0;
}

/** A sound in the head has no direct path, and excites the room from as far as one's own hands. */
export function inTheHead(character: Character): Character {
  // It has all of its sound on each channel, where a voice has 0.707.
  const FLAT_GAIN_DB = 3;
  return {
    ...character,
    attenuation_model: ATTENUATION_MODELS.ATTENUATION_DISABLED,
    max_distance: 0,
    source_radius: 0.5,
    direct_gain_db: SILENT_DB,
    early_gain_db: FLAT_GAIN_DB,
    late_gain_db: FLAT_GAIN_DB,
    doppler_strength: 0,
  };
}

export function traitsOf(
  character: Character,
  settings: Settings,
  isLoop: boolean,
): Omit<SourceTraits, "carrier" | "housing" | "probeBody"> {
  const cone = {
    halfAngleRadians: (character.emission_angle_degrees * Math.PI) / 180,
    gain: perBand((band) => amplitudeOfDb(character.emission_angle_filter_attenuation_db * CONE_SHARES[band])),
  };
  return {
    radiusMetres: character.source_radius,
    falloff: {
      exponent: FALLOFF_EXPONENTS[character.attenuation_model],
      unitMetres: character.unit_size / settings.units_per_metre,
      loudest: amplitudeOfDb(character.max_db),
      maxMetres: character.max_distance / settings.units_per_metre,
    },
    cone: character.emission_angle_enabled ? cone : undefined,
    overrides: {
      directGain: gainOf(character.direct_gain_db) * gainOf(settings.direct_gain_db),
      earlyGain: gainOf(character.early_gain_db) * gainOf(settings.early_gain_db),
      lateGain: gainOf(character.late_gain_db) * gainOf(settings.late_gain_db),
      decayScale: character.decay_scale * settings.decay_scale,
      occlusionStrength: character.occlusion_strength * settings.occlusion_strength,
      occlusionFloor: Math.min(gainOf(Math.max(character.occlusion_floor_db, settings.occlusion_floor_db)), 1),
      dopplerStrength:
        character.doppler_strength *
        settings.doppler_strength *
        (isLoop ? settings.doppler_loops : settings.doppler_one_shots),
    },
  };
}
