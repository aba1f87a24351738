// The renderer and its buses, kept in step with the device, the settings and the game's bus layout.

import { ChangeWatch, getterCalls } from "../../bindings/change-watch.ts";
import { AudioServer } from "../../bindings/generated/godot.ts";
import { type Mix, native } from "../../bindings/native.ts";
import { OutputMode } from "../../shared/layouts.ts";
import { SETTINGS, type Settings } from "../../shared/settings-table.ts";
import type { Submix } from "../playback/playback-flags.ts";
import type { Sound } from "../playback/sound.ts";
import { UnheardFeeds } from "../playback/unheard-feeds.ts";
import { rendererKeyOf, takeRenderer } from "./create-renderer.ts";
import { IdleInlets } from "./idle-inlets.ts";
import { Inlets } from "./inlets.ts";
import type { BusControls } from "./mix-state.ts";
import { OutputBuses } from "./output-buses.ts";
import { editBuses, isPrivateBus, removeOtherPrivateBuses, soloedBuses } from "./private-buses.ts";

/** By Godot's speaker mode. */
const SPEAKER_MODES = [OutputMode.speakers, OutputMode.surround31, OutputMode.surround51, OutputMode.surround71];
const BUS_GETTERS = ["get_bus_name", "get_bus_send", "is_bus_solo"];
const PRIVATE_BUS_GETTERS = ["is_bus_bypassing_effects", "get_bus_effect_count", "is_bus_mute", "get_bus_volume_db"];

type Call = [getter: string, ...values: number[]];

function modeOf({ output_mode: mode, speakers }: Settings): number {
  if (mode === "omni" || mode === "headphones") return OutputMode[mode];
  const device = AudioServer.get_speaker_mode();
  if (mode === "auto" && device === AudioServer.SPEAKER_MODE_STEREO) return OutputMode.headphones;
  const wanted = speakers === "device" ? device : (SETTINGS.speakers.choices?.indexOf(speakers) ?? 1) - 1;
  return SPEAKER_MODES[Math.min(wanted, device)];
}

export class Output {
  mix: Mix;
  buses: OutputBuses;
  feeds: UnheardFeeds<Sound>;
  readonly inlets = new Inlets(() => this.buses.lastIndex);
  readonly idleInlets = new IdleInlets(this.inlets);
  private madeFor: string;
  private readonly layout = new ChangeWatch<string>();
  private readonly switches = new ChangeWatch<string>();
  private busCount = -1;

  constructor(
    settings: Settings,
    private readonly busControlsOf: (submix: Submix) => BusControls,
  ) {
    this.madeFor = rendererKeyOf(settings);
    this.mix = takeRenderer(settings);
    this.buses = new OutputBuses(this.mix, busControlsOf);
    this.feeds = new UnheardFeeds(this.mix);
  }

  /** True where the device's rate or the HRTF has changed: the renderer is then a new one, with no voices. */
  renew(settings: Settings): boolean {
    if (rendererKeyOf(settings) === this.madeFor) return false;
    this.madeFor = rendererKeyOf(settings);
    const mix = takeRenderer(settings);
    this.buses.close();
    this.mix = mix;
    this.buses = new OutputBuses(mix, this.busControlsOf);
    this.feeds = new UnheardFeeds(mix);
    return true;
  }

  face(axes: Float32Array, settings: Settings): void {
    native.setListener(this.mix, axes, modeOf(settings), Number(settings.protection));
  }

  /** The renderer's number for one of the game's buses, which carries sound from the next block on. */
  openBus(target: string, submix: Submix): number {
    let number = this.buses.numberOf(target, submix);
    if (number === undefined) {
      const before = this.buses.names.join();
      number = this.buses.open(target, submix);
      if (this.buses.names.join() !== before) editBuses(() => this.arrange());
    }
    return number;
  }

  /** Restores Earshot's buses after the game has changed the layout. It is cheap while nothing has changed. */
  repairLayout(): void {
    // Asking about a bus or an effect that is gone would be an error.
    const isSame = AudioServer.get_bus_count() === this.busCount && this.layout.poll().length === 0;
    if (!isSame || this.inlets.isMoveDue || this.switches.poll().length > 0) this.arrange();
    this.buses.wake();
  }

  close(): void {
    this.inlets.close();
    this.buses.close();
  }

  private arrange(): void {
    const { buses, inlets } = this;
    const soloed = soloedBuses();
    buses.repairLayout(soloed);
    inlets.repairLayout(soloed);
    removeOtherPrivateBuses(new Set([...buses.names, ...inlets.names]));
    buses.wake();
    this.busCount = AudioServer.get_bus_count();
    const all = Array.from({ length: this.busCount }, (_, bus) => bus);
    const own = all.filter((bus) => isPrivateBus(AudioServer.get_bus_name(bus)));
    const callsFor = (indices: number[], getters: string[]) =>
      indices.flatMap((bus) => getters.map((getter): Call => [getter, bus]));
    const switchesOf = (bus: number) =>
      Array.from(
        { length: AudioServer.get_bus_effect_count(bus) },
        (_, at): Call => ["is_bus_effect_enabled", bus, at],
      );
    const server = native.singleton("AudioServer") as object;
    this.layout.set("buses", [
      [server, getterCalls(...callsFor(all, BUS_GETTERS), ...callsFor(own, PRIVATE_BUS_GETTERS))],
    ]);
    this.switches.set("effects", [[server, getterCalls(...own.flatMap(switchesOf))]]);
  }
}
