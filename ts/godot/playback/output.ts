// The renderer and its buses, kept in step with the device, the settings and the game's bus layout.

import { HRTF_FORMAT_VERSION } from "../../shared/hrtf-resource.ts";
import { OutputMode } from "../../shared/layouts.ts";
import { warnOnce } from "../bridge/log.ts";
import { type Mix, native } from "../bridge/native.ts";
import { ask, Watch } from "../bridge/watch.ts";
import { loadIfThere } from "../files.ts";
import { AudioServer, type Node } from "../generated/godot.ts";
import { SETTINGS, type Settings } from "../settings-table.ts";
import { Buses } from "./buses.ts";
import { Inlets } from "./inlets.ts";
import type { Lane } from "./manner.ts";
import type { Treatment } from "./mixing.ts";
import { soloedBuses } from "./private-buses.ts";

/** By Godot's speaker mode. */
const SPEAKER_MODES = [OutputMode.speakers, OutputMode.surround31, OutputMode.surround51, OutputMode.surround71];
const BUILT_IN = new Uint8Array(0);

function modeOf({ output_mode: mode, speakers }: Settings): number {
  if (mode === "omni" || mode === "headphones") return OutputMode[mode];
  const device = AudioServer.get_speaker_mode();
  if (mode === "auto" && device === AudioServer.SPEAKER_MODE_STEREO) return OutputMode.headphones;
  const wanted = speakers === "device" ? device : (SETTINGS.speakers.choices?.indexOf(speakers) ?? 1) - 1;
  return SPEAKER_MODES[Math.min(wanted, device)];
}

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

let prepared: { premise: string; mix: Mix } | undefined;

const premiseOf = (settings: Settings) => `${AudioServer.get_mix_rate()} ${settings.hrtf}`;

/** A renderer takes several frames' time to make, so the first is made while the game starts. */
export function prepareRenderer(settings: Settings): void {
  prepared = { premise: premiseOf(settings), mix: createMix(AudioServer.get_mix_rate(), settings.hrtf) };
  native.openBus(prepared.mix, 0);
}

function takeRenderer(settings: Settings): Mix {
  const mix = prepared?.premise === premiseOf(settings) ? prepared.mix : undefined;
  prepared = undefined;
  return mix ?? createMix(AudioServer.get_mix_rate(), settings.hrtf);
}

export class Output {
  mix: Mix;
  buses: Buses;
  readonly inlets = new Inlets();
  private madeFor: string;
  private readonly layout = new Watch<string>();
  private busCount = -1;

  constructor(
    private readonly root: Node,
    settings: Settings,
    private readonly treatmentOf: (lane: Lane) => Treatment,
  ) {
    this.madeFor = premiseOf(settings);
    this.mix = takeRenderer(settings);
    this.buses = new Buses(this.mix, root, treatmentOf);
  }

  /** True where the device's rate or the HRTF has changed: the renderer is then a new one, with no voices. */
  renew(settings: Settings): boolean {
    if (premiseOf(settings) === this.madeFor) return false;
    this.madeFor = premiseOf(settings);
    const mix = takeRenderer(settings);
    this.buses.close();
    this.mix = mix;
    this.buses = new Buses(mix, this.root, this.treatmentOf);
    return true;
  }

  face(axes: Float32Array, settings: Settings): void {
    native.setListener(this.mix, axes, modeOf(settings), Number(settings.protection));
  }

  /** It looks closer only where something in the layout has changed. */
  mend(): void {
    if (AudioServer.get_bus_count() === this.busCount && this.layout.sweep().length === 0) return;
    const soloed = soloedBuses();
    this.inlets.mend(this.buses.mend(soloed), soloed);
    this.busCount = AudioServer.get_bus_count();
    const getters = ["get_bus_name", "get_bus_send", "is_bus_solo", "is_bus_bypassing_effects", "get_bus_effect_count"];
    const calls = Array.from({ length: this.busCount }, (_, bus) =>
      getters.map((getter): [string, number] => [getter, bus]),
    );
    this.layout.set("buses", [[native.singleton("AudioServer") as object, ask(...calls.flat())]]);
  }

  close(): void {
    this.inlets.close();
    this.buses.close();
  }
}
