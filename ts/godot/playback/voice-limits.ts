// Reads the voice budget's pool, ceilings and ranks from the settings, and warns of bad entries.
import { warnOnce } from "../../bindings/log.ts";
import { SETTINGS, type Settings } from "../../shared/settings-table.ts";
import { DEFAULT_KINDS, DEFAULT_LIMITS, type Limits, WORLD_KINDS } from "../../shared/sound-kinds.ts";
import { suggestion } from "../../shared/suggestion.ts";

export function limitsOf(settings: Settings): Limits {
  const read = (name: "voice_ceilings" | "voice_ranks", kind: string, usual: number) => {
    const value = settings[name][kind] ?? usual;
    if (Number.isInteger(value) && (value as number) >= 0) return value as number;
    warnOnce(`The setting ${SETTINGS[name].path} needs a whole number from 0 for "${kind}". Using ${usual}.`);
    return usual;
  };
  for (const name of ["voice_ceilings", "voice_ranks"] as const) {
    for (const kind of Object.keys(settings[name]).filter((key) => !Object.hasOwn(DEFAULT_KINDS, key)))
      warnOnce(
        `The setting ${SETTINGS[name].path} names "${kind}", which is no kind. ${suggestion(kind, WORLD_KINDS)}`,
      );
  }
  const kinds = { ...DEFAULT_LIMITS.kinds, menu: { ceiling: settings.menu_pool, rank: 0 } };
  for (const kind of WORLD_KINDS) {
    const { ceiling, rank } = DEFAULT_KINDS[kind];
    kinds[kind] = { ceiling: read("voice_ceilings", kind, ceiling), rank: read("voice_ranks", kind, rank) };
  }
  return { pool: settings.voice_pool, kinds };
}
