// The members and help of EarshotDebug3D.
import type { ClassDeclaration } from "../../../bindings/declaration.ts";
import { Node, Node3D } from "../../../bindings/generated/godot.ts";
import { SELECTION_PROPERTIES } from "../sound-selection.ts";
import { type EarshotDebug3D, RANGES } from "./debug-3d.ts";
import { LAYER_NAMES, LAYERS } from "./layers.ts";

const group = { name: "Show", prefix: "show_" };
const switches = LAYER_NAMES.map((layer, index) => [
  `show_${layer}`,
  { type: "bool", doc: LAYERS[layer].doc, group: index === 0 ? group : undefined },
]);

export const debugDeclaration: ClassDeclaration<EarshotDebug3D> = {
  name: "EarshotDebug3D",
  doc: "Draws the geometry that Earshot uses, and the paths by which sound reaches the listener, while the game runs. With no `source` or `event`, it draws every sound. Its own transform does not matter. It changes nothing that is heard, and costs nothing while it is not `visible`.",
  properties: {
    ...SELECTION_PROPERTIES,
    follows_panel: {
      type: "bool",
      doc: "While it has no `source` or `event` of its own, it takes those of an `EarshotPanel` in the tree.",
    },
    range_db: {
      type: "float",
      range: RANGES.range_db,
      doc: "Quieter paths are drawn fainter. A reflection this far below the loudest path is not drawn.",
    },
    geometry_opacity: {
      type: "float",
      range: RANGES.geometry_opacity,
      doc: "How strongly the materials' colours are drawn. At 1 they hide the game's own graphics.",
    },
    ...Object.fromEntries(switches),
    show_legend: { type: "bool", doc: "A key to the colours, at the top right, with a box to tick for each switch." },
  },
  methods: {
    get_paths: {
      result: "Array",
      isConst: true,
      doc: "Returns the paths that are drawn, one for each tap. Each has the `name` of its sound, its `points` from the source to the listener, and its `delay` in seconds. Its `kind` is `direct`, `through` (a wall), `bent` (diffracted) or `reflected`. Its `level_db` is the mid band's, relative to the stream. A `through` path also has `walls`, each with a `position`, a `material` and a `loss_db`.",
    },
    get_statistics: {
      result: "Dictionary",
      isConst: true,
      doc: "Returns how many lines, points, triangles or labels are drawn, under the name of each switch without `show_`. `materials` lists those in the legend. `frame_ms` is this node's last time on the main thread, and `inspection_ms` is the debug tools' last time on the simulation thread.",
    },
  },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (debug) => debug.followVisibility(),
    [Node.NOTIFICATION_EXIT_TREE]: (debug) => debug.turnOff(),
    [Node3D.NOTIFICATION_VISIBILITY_CHANGED]: (debug) => debug.followVisibility(),
    [Node.NOTIFICATION_INTERNAL_PROCESS]: (debug) => debug.refresh(),
  },
};
