// Numbers as a game is given them.

import { VariantType } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";

/** Silence is reported as −200 dB, so that a game never gets −∞. */
const FAINTEST_ENERGY = 1e-20;

export const decibels = (energy: number) => 10 * Math.log10(Math.max(energy, FAINTEST_ENERGY));

/** A whole number would reach the game as an int. */
export const float = (value: number) => native.typed(value, VariantType.TYPE_FLOAT);
