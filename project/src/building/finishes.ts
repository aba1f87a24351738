// Finishes: how a surface looks, and its acoustic material.

export interface Finish {
  /** One of Earshot's presets. */
  preset: string;
  color: string;
  /** The width and height of one brick, plank or tile. */
  tile?: readonly [number, number];
  /** Of a tile's width, from one row to the next. */
  stagger?: number;
  /** The brightness of the joints against the tiles'. */
  joint?: number;
  grain?: number;
  glow?: number;
  /** At 1, each tile has a hue of its own, and changes it `pulse` times a second. */
  rainbow?: number;
  pulse?: number;
  isClear?: boolean;
}

const masonry = { stagger: 0.5, grain: 0.12 };

export const FINISH = {
  grass: { preset: "grass", color: "#5d9147", grain: 0.3 },
  dirt: { preset: "dirt", color: "#b08a5e", grain: 0.22 },
  gravel: { preset: "gravel", color: "#cdb791", grain: 0.2, tile: [0.09, 0.07], stagger: 0.37, joint: 0.85 },
  rock: { preset: "rock", color: "#6f6a7d", grain: 0.35 },
  asphalt: { preset: "asphalt", color: "#5d5d66", grain: 0.15 },
  paving: { preset: "stone", color: "#c9b49c", tile: [1, 0.5], ...masonry },
  stone: { preset: "stone", color: "#dcc6a2", tile: [1.2, 0.55], ...masonry },
  carved: { preset: "stone", color: "#f0dab2", grain: 0.1 },
  marble: { preset: "marble", color: "#d9cfc4", tile: [1.2, 1.2], joint: 0.5, grain: 0.2 },
  brick: { preset: "brick", color: "#b45c43", tile: [0.42, 0.16], joint: 1.7, ...masonry },
  concrete: { preset: "concrete", color: "#b5b2ad", tile: [2.4, 1.2], grain: 0.14 },
  tile: { preset: "tile", color: "#8fd3d6", tile: [0.25, 0.25], joint: 1.6 },
  plaster: { preset: "plaster", color: "#f0e2c8", grain: 0.04 },
  generic: { preset: "generic", color: "#d9966c", grain: 0.06 },
  planks: { preset: "wood", color: "#b47d4b", tile: [1.6, 0.16], stagger: 0.37, joint: 0.55, grain: 0.12 },
  wood: { preset: "wood", color: "#8f5d38" },
  trim: { preset: "wood", color: "#f7f0e2" },
  roof: { preset: "tile", color: "#a5493a", tile: [0.4, 0.3], ...masonry },
  iron: { preset: "metal", color: "#2e3340" },
  brass: { preset: "metal", color: "#e0b04f", glow: 0.25 },
  glass: { preset: "glass", color: "#bfe6f52e", isClear: true },
  stained: { preset: "glass", color: "#ffffff", tile: [0.3, 0.42], stagger: 0.5, joint: 0.05, rainbow: 1, glow: 1.3 },
  cloth: { preset: "upholstery", color: "#2f7f86", grain: 0.1 },
  carpet: { preset: "carpet", color: "#a83240", grain: 0.15 },
  curtain: { preset: "curtain", color: "#d9a441", tile: [0.12, 9], joint: 0.6 },
  leaves: { preset: "foliage", color: "#3f7d42", grain: 0.35 },
  lamp: { preset: "glass", color: "#ffd9a0", glow: 1.8 },
} satisfies Record<string, Finish>;

export const painted = (finish: Finish, color: string): Finish => ({ ...finish, color });
export const neon = (color: string): Finish => painted(FINISH.lamp, color);
