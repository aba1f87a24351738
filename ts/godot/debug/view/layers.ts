// What EarshotDebug3D can draw. Each has a switch: the property of its name after "show_".
import { LEFT_OUT_COLOUR, PATH_COLOURS, SURROUNDING_COLOURS } from "../palette.ts";

export const LAYERS = {
  direct: {
    caption: "Direct",
    colour: PATH_COLOURS.direct,
    doc: "The direct path. It is green through the air, and dashed red through obstacles, with a mark at each wall that it crosses.",
  },
  bent: {
    caption: "Diffracted",
    colour: PATH_COLOURS.bent,
    doc: "The path of sound that diffracts round edges, or passes through portals.",
  },
  reflected: { caption: "Reflected", colour: PATH_COLOURS.reflected, doc: "The path of each early reflection." },
  reflection_points: {
    caption: "Reflection points",
    colour: SURROUNDING_COLOURS.points,
    doc: "The points where early reflections bounce.",
  },
  escaping_rays: {
    caption: "Escaping rays",
    colour: SURROUNDING_COLOURS.escapes,
    doc: "The last segments of the listener's rays that leave the level. They show its openings and its leaks.",
  },
  edges: {
    caption: "Edges",
    colour: SURROUNDING_COLOURS.edges,
    doc: "The edges that are tried for the chosen source's diffraction path, or else those nearest to the listener.",
  },
  sky_fan: {
    caption: "Sky fan",
    colour: SURROUNDING_COLOURS.sky,
    doc: "The rays that find the sky, by which an `EarshotAmbience` is heard.",
  },
  geometry: { caption: "Geometry", colour: undefined, doc: "The geometry that Earshot uses, coloured by material." },
  left_out: {
    caption: "Left out",
    colour: LEFT_OUT_COLOUR,
    doc: "The colliders that are left out as invisible walls, in stripes. The nearest have labels that say why.",
  },
  labels: {
    caption: "Labels",
    colour: undefined,
    doc: "The names and levels of the loudest sounds, the kinds of path by which they arrive, and the loss at each wall and edge.",
  },
} as const;

export type Layer = keyof typeof LAYERS;
export type Switches = Record<`show_${Layer}`, boolean>;

export const LAYER_NAMES = Object.keys(LAYERS) as Layer[];
