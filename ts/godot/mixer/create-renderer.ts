// Makes the native renderer for the device's rate and the game's HRTF.
import { AudioServer } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { type Mix, native } from "../../bindings/native.ts";
import { HRTF_FORMAT_VERSION } from "../../shared/constants.ts";
import { SETTINGS, type Settings } from "../../shared/settings-table.ts";
import { loadIfThere } from "../common/files.ts";

const BUILT_IN = new Uint8Array(0);

function createMix(rateHz: number, path: string): Mix {
  const refuse = (why: string) => {
    warnOnce(`The setting ${SETTINGS.hrtf.path} names ${path}, which ${why} Using the built-in HRTF.`);
    return native.createMix(rateHz, BUILT_IN);
  };
  if (path === "") return native.createMix(rateHz, BUILT_IN);
  const resource = loadIfThere(path);
  if (!resource?.is_class("EarshotHrtf")) return refuse('is no EarshotHrtf. Make one with "earshot hrtf FILE.sofa".');
  if (resource.get("format_version") !== HRTF_FORMAT_VERSION)
    return refuse("was made by a later Earshot. Update the addon.");
  try {
    const data = resource.get("data") as Uint8Array;
    return data.length > 0 ? native.createMix(rateHz, data) : refuse("is empty.");
  } catch {
    return refuse('is damaged. Make it again with "earshot hrtf FILE.sofa".');
  }
}

let prepared: { cacheKey: string; mix: Mix } | undefined;

export const rendererKeyOf = (settings: Settings) => `${AudioServer.get_mix_rate()} ${settings.hrtf}`;

/** A renderer takes several frames' time to make, so the first is made while the game starts. */
export function prepareRenderer(settings: Settings): void {
  prepared = { cacheKey: rendererKeyOf(settings), mix: createMix(AudioServer.get_mix_rate(), settings.hrtf) };
  native.openBus(prepared.mix, 0);
}

export function takeRenderer(settings: Settings): Mix {
  const mix = prepared?.cacheKey === rendererKeyOf(settings) ? prepared.mix : undefined;
  prepared = undefined;
  return mix ?? createMix(AudioServer.get_mix_rate(), settings.hrtf);
}
