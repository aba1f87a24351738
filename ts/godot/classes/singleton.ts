import { PRESETS } from "../../shared/materials.ts";
import type { ClassDeclaration } from "../bridge/declaration.ts";
import { native } from "../bridge/native.ts";
import { extend } from "../bridge/script-class.ts";
import { GodotObject, type Node3D } from "../generated/godot.ts";
import { chosen, runningRuntime } from "../runtime.ts";
import { readSettings, writeSetting } from "../settings.ts";
import { SETTINGS, type SettingName } from "../settings-table.ts";

export class Earshot extends extend(GodotObject) {
  get listener(): Node3D | null {
    return chosen.listener && native.isAlive(chosen.listener) ? chosen.listener : null;
  }
  set listener(node: Node3D | null) {
    chosen.listener = node;
  }

  notify_teleport(): void {
    runningRuntime()?.cutListener();
  }

  get_material_presets(): string[] {
    return Object.keys(PRESETS);
  }

  get_statistics(): Record<string, number> {
    return (
      runningRuntime()?.statistics() ?? {
        voices: 0,
        bodies: 0,
        pieces: 0,
        triangles: 0,
        ticks: 0,
        ray_batches: 0,
        sources_solved: 0,
      }
    );
  }
}

for (const name of Object.keys(SETTINGS) as SettingName[]) {
  Object.defineProperty(Earshot.prototype, name, {
    get: () => readSettings()[name],
    set: (value) => writeSetting(name, value),
  });
}

export const singletonDeclaration: ClassDeclaration<Earshot> = {
  name: "Earshot",
  doc: "The singleton. Each project setting is also a property here, and takes effect in play.",
  properties: {
    listener: {
      type: { object: "Node3D" },
      reach: "script",
      doc: "The node to hear from. While it is null, the listener is Godot's: the current `AudioListener3D`, else the current camera.",
    },
    ...Object.fromEntries(Object.entries(SETTINGS).map(([name, setting]) => [name, { ...setting, reach: "script" }])),
  },
  methods: {
    notify_teleport: {
      doc: "Says that the listener has just jumped, so that sound crossfades and does not glide. Jumps of over half a metre, and changes of camera, are noticed without it.",
    },
    get_material_presets: {
      result: "PackedStringArray",
      isConst: true,
      doc: "The names that `earshot_material` takes.",
    },
    get_statistics: {
      result: "Dictionary",
      isConst: true,
      doc: "The present `voices`, `bodies`, `pieces` and `triangles`; and, since the start, `ticks`, `ray_batches` and `sources_solved`.",
    },
  },
};
