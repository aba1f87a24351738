// The members and help of EarshotPanel.
import type { ClassDeclaration } from "../../../bindings/declaration.ts";
import { CanvasItem, Node } from "../../../bindings/generated/godot.ts";
import { SELECTION_PROPERTIES } from "../sound-selection.ts";
import type { EarshotPanel } from "./panel.ts";

export const panelDeclaration: ClassDeclaration<EarshotPanel> = {
  name: "EarshotPanel",
  doc: "Shows Earshot's load, the room and one source's echogram, and sets the engines and the quality while the game runs. With no `source` or `event`, the echogram is of the nearest sound. It works while the game is paused, and costs nothing while it is not `visible`.",
  properties: SELECTION_PROPERTIES,
  methods: {
    get_echogram: {
      result: "Dictionary",
      isConst: true,
      doc: "Returns what the echogram shows. `name` is the sound's name. `taps` lists the direct sound and the early reflections, each with a `kind`, a `delay` in seconds and a `level_db`. `tail_delay` and `tail_db` are the start and the level of the late reverb. Empty while no sound is shown.",
    },
  },
  signals: {
    source_chosen: { doc: "Emitted when the user picks a sound in the panel, which sets `source` and `event`." },
  },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (panel) => panel.enter(),
    [Node.NOTIFICATION_EXIT_TREE]: (panel) => panel.exit(),
    [CanvasItem.NOTIFICATION_VISIBILITY_CHANGED]: (panel) => panel.followVisibility(),
    [Node.NOTIFICATION_INTERNAL_PROCESS]: (panel) => panel.refresh(),
  },
};
