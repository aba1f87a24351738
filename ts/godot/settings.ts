// Earshot's project settings, which are read afresh while the game runs.

import { ChangeWatch, getterCalls } from "../bindings/change-watch.ts";
import { hintOf, variantTypeOf } from "../bindings/class-members.ts";
import { ProjectSettings, VariantType } from "../bindings/generated/godot.ts";
import { warnOnce } from "../bindings/log.ts";
import { native } from "../bindings/native.ts";
import { faultOfInteger } from "../bindings/whole-numbers.ts";
import { SETTINGS, type Setting, type SettingName, type Settings } from "../shared/settings-table.ts";
import { suggestion } from "../shared/suggestion.ts";
import { withinRange } from "./common/value-checks.ts";

const ENTRIES = Object.entries(SETTINGS) as [SettingName, Setting<unknown>][];
const GROUP = "earshot/";

export function declareSettings(): void {
  for (const [, setting] of ENTRIES) {
    const type = variantTypeOf(setting.type);
    const value = native.typed(setting.default, type);
    const { hint, hintString } = hintOf(setting);
    if (!ProjectSettings.has_setting(setting.path)) ProjectSettings.set_setting(setting.path, value);
    ProjectSettings.set_initial_value(setting.path, value);
    ProjectSettings.add_property_info({ name: setting.path, type, hint, hint_string: hintString });
    ProjectSettings.set_as_basic(setting.path, true);
  }
}

const textOf = (value: unknown) =>
  typeof value === "number"
    ? String(value)
    : JSON.stringify(value, (_, item) => (typeof item === "bigint" ? Number(item) : item));

function asInteger({ path, default: fallback }: Setting<unknown>, value: number | bigint): unknown {
  const fault = faultOfInteger(value);
  const used = fault ? fallback : Math.trunc(value as number);
  if (used !== value) warnOnce(`The setting ${path} must be a whole number, and not ${fault ?? value}. Using ${used}.`);
  return used;
}

function checked(setting: Setting<unknown>, given: unknown): unknown {
  const { path, choices, range } = setting;
  if (given === null) return setting.default;
  let value: unknown = given;
  if (typeof given === "number" || typeof given === "bigint")
    value = setting.type === "int" ? asInteger(setting, given) : Number(given);
  if (typeof value !== typeof setting.default || Array.isArray(value) !== Array.isArray(setting.default)) {
    const kind = `${/^[aeiou]/i.test(`${setting.type}`) ? "an" : "a"} ${setting.type}`;
    warnOnce(`The setting ${path} must be ${kind}, not ${textOf(value)}. Using ${textOf(setting.default)}.`);
    return setting.default;
  }
  if (typeof value === "string" && choices && !choices.includes(value)) {
    warnOnce(`The setting ${path} cannot be "${value}". ${suggestion(value, choices)} Using "${setting.default}".`);
    return setting.default;
  }
  return typeof value === "number" && range
    ? withinRange(value, range, setting.default as number, () => `The setting ${path}`)
    : value;
}

/** Asking for them all takes a tenth of a millisecond, and they are read many times a frame. */
let watches: Record<"all" | "containers", ChangeWatch<string>> | undefined;
let current: Settings | undefined;
let isSignalled = false;
let mayHaveChanged = true;
let polls = 0;
/** A frame polls two or three times. Chosen by hand: the check takes a twentieth of a frame at rest. */
const POLLS_PER_CONTAINER_CHECK = 8;

function watchOf(entries: typeof ENTRIES): ChangeWatch<string> {
  const paths = entries.map(([, { path }]) => native.typed(path, VariantType.TYPE_STRING_NAME));
  const watch = new ChangeWatch<string>();
  watch.set("all", [
    [
      native.singleton("ProjectSettings") as object,
      getterCalls(...paths.map((path): [string, unknown] => ["get", path])),
    ],
  ]);
  return watch;
}

/** Godot lists a change until it has signalled it. It misses those made inside an array or a dictionary. */
function haveChanged({ all, containers }: NonNullable<typeof watches>, checksContainers: boolean): boolean {
  const needsCheck = mayHaveChanged || ProjectSettings.check_changed_settings_in_group(GROUP);
  mayHaveChanged = !isSignalled;
  return (((checksContainers || needsCheck) && containers.poll().length > 0) || needsCheck) && all.poll().length > 0;
}

/** Makes `readSettings` cheap. Returns the function that ends it. */
export function listenForSettings(): () => void {
  const invalidate = () => {
    mayHaveChanged = true;
  };
  ProjectSettings.connect("settings_changed", invalidate);
  isSignalled = true;
  return () => {
    ProjectSettings.disconnect("settings_changed", invalidate);
    isSignalled = false;
    invalidate();
  };
}

/** The same object for as long as no setting changes. */
export function readSettings(): Settings {
  return settingsOf(true);
}

/** For the work of every frame. It finds an edit inside an array or a dictionary a few frames late. */
export function pollSettings(): Settings {
  return settingsOf(++polls % POLLS_PER_CONTAINER_CHECK === 0);
}

function settingsOf(checksContainers: boolean): Settings {
  if (current && watches && !haveChanged(watches, checksContainers)) return current;
  // A setting that a game has erased is declared again, or asking for it would be an error.
  if (ENTRIES.some(([, { path }]) => !ProjectSettings.has_setting(path))) declareSettings();
  watches ??= {
    all: watchOf(ENTRIES),
    containers: watchOf(ENTRIES.filter(([, setting]) => typeof setting.default === "object")),
  };
  current = Object.fromEntries(
    ENTRIES.map(([name, setting]) => [name, checked(setting, ProjectSettings.get_setting_with_override(setting.path))]),
  ) as Settings;
  return current;
}

export function writeSetting(name: SettingName, value: unknown): void {
  const { path, type } = SETTINGS[name];
  ProjectSettings.set_setting(path, native.typed(value, variantTypeOf(type)));
}
