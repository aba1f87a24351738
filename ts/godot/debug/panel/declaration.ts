import type { ClassDeclaration } from "../../../bindings/declaration.ts";
import { CanvasItem, Node } from "../../../bindings/generated/godot.ts";
import { CHOICE_PROPERTIES } from "../sound-selection.ts";
import type { EarshotPanel } from "./panel.ts";

export const panelDeclaration: ClassDeclaration<EarshotPanel> = {
  name: "EarshotPanel",
  doc: "Shows Earshot's load, the room and one source's echogram, and sets the engines and the quality while the game runs. With no `source` or `event`, the echogram is of the nearest sound. It works while the game is paused, and costs nothing while it is not `visible`.",
  properties: CHOICE_PROPERTIES,
  methods: {
    get_echogram: {
      result: "Dictionary",
      isConst: true,
      doc: "What the echogram shows: the `name` of its sound; `taps`, each with a `kind`, a `delay` in seconds and a `level_db`; and the tail's `tail_delay` and `tail_db`. Empty while it shows none.",
    },
  },
  signals: { source_chosen: { doc: "The user has set `source` and `event` with the picker." } },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (panel) => panel.enter(),
    [Node.NOTIFICATION_EXIT_TREE]: (panel) => panel.exit(),
    [CanvasItem.NOTIFICATION_VISIBILITY_CHANGED]: (panel) => panel.followVisibility(),
    [Node.NOTIFICATION_INTERNAL_PROCESS]: (panel) => panel.refresh(),
  },
};
