import type { ClassDeclaration } from "../../../bindings/declaration.ts";
import { Node, Node3D } from "../../../bindings/generated/godot.ts";
import { CHOICE_PROPERTIES } from "../sound-selection.ts";
import { type EarshotDebug3D, RANGES } from "./debug-3d.ts";
import { LAYER_NAMES, LAYERS } from "./layers.ts";

const group = { name: "Show", prefix: "show_" };
const switches = LAYER_NAMES.map((layer, index) => [
  `show_${layer}`,
  { type: "bool", doc: LAYERS[layer].doc, group: index === 0 ? group : undefined },
]);

export const debugDeclaration: ClassDeclaration<EarshotDebug3D> = {
  name: "EarshotDebug3D",
  doc: "Draws what sound meets, and the paths by which it reaches the listener, while the game runs. With no `source` or `event`, it draws every sound. Its own transform does not matter. It changes nothing that is heard, and costs nothing while it is not `visible`.",
  properties: {
    ...CHOICE_PROPERTIES,
    follows_panel: {
      type: "bool",
      doc: "While it has no `source` or `event` of its own, it takes those of an `EarshotPanel` in the tree.",
    },
    range_db: {
      type: "float",
      range: RANGES.range_db,
      doc: "Paths fade with their energy, and an echo this far below the loudest path is gone.",
    },
    geometry_opacity: {
      type: "float",
      range: RANGES.geometry_opacity,
      doc: "At 1, materials hide the game's own look.",
    },
    ...Object.fromEntries(switches),
    show_legend: { type: "bool", doc: "A key to the colours, at the top right, with a box to tick for each switch." },
  },
  methods: {
    get_paths: {
      result: "Array",
      isConst: true,
      doc: "The paths that are drawn, one for each tap. Each has the `name` of its sound; its `kind`, which is `direct`, `through`, `bent` or `reflected`; its `points`, from the source to the listener; its `delay` in seconds; and its mid-band `level_db`, against the stream's own. A path `through` cover has `walls`, each with a `position`, a `material` and a `loss_db`.",
    },
    get_statistics: {
      result: "Dictionary",
      isConst: true,
      doc: "How many lines, points, triangles or labels are drawn, by the name of each switch without `show_`. Also the `materials` in the legend, and the instruments' last times: `frame_ms`, of this node, and `inspection_ms`, on the simulation thread.",
    },
  },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (debug) => debug.followVisibility(),
    [Node.NOTIFICATION_EXIT_TREE]: (debug) => debug.turnOff(),
    [Node3D.NOTIFICATION_VISIBILITY_CHANGED]: (debug) => debug.followVisibility(),
    [Node.NOTIFICATION_INTERNAL_PROCESS]: (debug) => debug.refresh(),
  },
};
