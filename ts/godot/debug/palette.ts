// The colours that the debug tools share, so that a path and its tap look alike.
import type { PathKind } from "../../acoustics/debug/path-recorder.ts";

export const PATH_COLOURS: Record<PathKind | "tail", string> = {
  direct: "#5cf27a",
  through: "#ff5f5f",
  bent: "#ffc233",
  reflected: "#4cc3ff",
  tail: "#b08cff",
};

export const SURROUNDING_COLOURS = { points: "#dff4ff", escapes: "#ff7ae0", edges: "#ff8a2b", sky: "#fff6b0" };

export const LEFT_OUT_COLOUR = "#4ff0d8";

export const INK = { text: "#e8ebf0", faint: "#98a2b3", grid: "#ffffff1c", well: "#00000059", card: "#161a22f2" };

const MATERIAL_COLOURS: Record<string, string> = {
  generic: "#8f96a3",
  concrete: "#5f7391",
  brick: "#b8503a",
  stone: "#8c7f9c",
  marble: "#e9e2f0",
  tile: "#3fb5a8",
  plaster: "#cdbf9a",
  drywall: "#c79aa8",
  glass: "#5fd4f0",
  wood: "#b5752f",
  metal: "#3f6fd1",
  plastic: "#e0c020",
  carpet: "#8e3560",
  curtain: "#d1569f",
  upholstery: "#7a4fd0",
  acoustic_tile: "#a9c46c",
  foam: "#ee8866",
  asphalt: "#34363f",
  rock: "#7a6a58",
  dirt: "#63401f",
  gravel: "#a39b6d",
  grass: "#4f9a3c",
  snow: "#f4fbff",
  foliage: "#1f6b3a",
  water: "#1d4fa3",
};
const OWN_MATERIAL_COLOURS = ["#e6194b", "#3cb44b", "#f58231", "#911eb4", "#bfef45", "#f032e6", "#469990", "#9a6324"];

/** A game's own material keeps its colour from run to run. */
export function colourOfMaterial(name: string): string {
  if (Object.hasOwn(MATERIAL_COLOURS, name)) return MATERIAL_COLOURS[name];
  const sum = [...name].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return OWN_MATERIAL_COLOURS[sum % OWN_MATERIAL_COLOURS.length];
}
