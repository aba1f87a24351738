// The singleton's members for events, music and the mix.

import { type Vector, ZERO } from "../../acoustics/math/vector.ts";
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { AudioStream, GodotObject, type Node } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { extend } from "../../bindings/script-class.ts";
import type { Circumstances } from "../../events/rows.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { areUsable } from "../common/value-checks.ts";
import { events, runningEvents } from "../events/event-system.ts";
import { trackOfStream } from "../events/music-player.ts";
import { groundOf } from "../events/surface-names.ts";
import { volumes } from "../events/volume-groups.ts";
import { mixState } from "../mixer/mix-state.ts";
import { runningRuntime, runtime } from "../runtime/runtime.ts";
import { readSettings, writeSetting } from "../settings.ts";

export class EventMembers extends extend(GodotObject) {
  get sound_volume(): number {
    return volumes.get("sound");
  }
  set sound_volume(volume: number) {
    volumes.set("sound", volume);
  }

  get music_volume(): number {
    return volumes.get("music");
  }
  set music_volume(volume: number) {
    volumes.set("music", volume);
  }

  get underwater(): boolean {
    return mixState.isUnderwater;
  }
  set underwater(isUnderwater: boolean) {
    mixState.isUnderwater = isUnderwater;
    runningRuntime()?.output.buses.updateControls();
  }

  emit(event: string, position: Vector, circumstances: Circumstances): number {
    const eventSystem = events();
    const row = eventSystem?.find(event, position, circumstances);
    return eventSystem && row ? eventSystem.report(row, position, circumstances) : 0;
  }

  lookup(event: string, position: Vector, circumstances: Circumstances): Record<string, unknown> {
    const row = events()?.find(event, position, circumstances);
    return row ? { name: row.name, kind: row.kind, data: row.data ?? {} } : {};
  }

  circumstances_of(collider: Node | null): Record<string, unknown> {
    const running = collider && runtime();
    return collider && running ? { ...groundOf(collider, running.level.materials) } : {};
  }

  get_openness(position: Vector): number {
    const running = areUsable("get_openness", position) ? runtime() : undefined;
    return running?.queries.measuredAt("openness", running.inMetres(position)) ?? 0;
  }

  load_bank(bank: unknown): boolean {
    return events()?.banks.load(bank) ?? false;
  }

  unload_bank(bank: unknown): void {
    runningEvents()?.banks.unload(bank);
  }

  tune_kind(kind: string, ceiling: number, rank: number): void {
    const { voice_ceilings: ceilings, voice_ranks: ranks } = readSettings();
    writeSetting("voice_ceilings", { ...ceilings, [kind]: ceiling });
    if (rank >= 0) writeSetting("voice_ranks", { ...ranks, [kind]: rank });
  }

  play_music(track: unknown): void {
    const eventSystem = events();
    const tracks = eventSystem?.banks.tracks() ?? [];
    const found = AudioStream.is(track) ? trackOfStream(track) : tracks.find(({ name }) => name === track);
    if (found) eventSystem?.musicPlayer.play(found);
    if (found || !eventSystem) return;
    const names = tracks.map(({ name }) => name);
    const cure =
      typeof track === "string" && names.length > 0
        ? suggestion(track, names)
        : "Give a track's name, or an AudioStream.";
    warnOnce(`Earshot.play_music: no bank has the track "${String(track)}". ${cure}`);
  }

  stop_music(): void {
    runningEvents()?.musicPlayer.play(undefined);
  }

  get_music(): string {
    return runningEvents()?.musicPlayer.name ?? "";
  }

  set_music_layer(layer: string, level: number, seconds: number): void {
    events()?.musicPlayer.setLayer(layer, level, seconds);
  }

  set_volume(name: string, volume: number): void {
    volumes.set(name, volume);
  }

  get_volume(name: string): number {
    return volumes.get(name);
  }

  save_volumes(): boolean {
    return volumes.save();
  }
}

type Declared = ClassDeclaration<EventMembers>;

const REPORT = [
  { name: "event", type: "StringName" },
  { name: "position", type: "Vector3", default: ZERO },
  { name: "circumstances", type: "Dictionary", default: {} },
] as const;

export const eventProperties: Declared["properties"] = {
  sound_volume: { type: "float", reach: "script", doc: "Scales all of Earshot's sound but the music, from 0 to 1." },
  music_volume: { type: "float", reach: "script", doc: "Scales the music, from 0 to 1." },
  underwater: {
    type: "bool",
    getter: "is_underwater",
    reach: "script",
    doc: "Muffles all the sounds of the world with a low-pass filter, including their reverb. Music and menu sounds stay clear.",
  },
};

export const eventMethods: Declared["methods"] = {
  emit: {
    parameters: [...REPORT],
    result: "int",
    doc: "Reports a game event. The most specific row that matches the circumstances plays at the end of the frame, if it wins a voice. Returns an id for `stop`, or 0 if no row matches. Some circumstances have a special meaning. `own` plays it flat, as the listener's own sound. `follow` is a node that it moves with. Reports with the same `cause` make only one sound. `volume_db`, `pitch_scale` and `openness` adjust it.",
  },
  lookup: {
    parameters: [...REPORT],
    result: "Dictionary",
    doc: "Returns the `name`, `kind` and `data` of the row that `emit` would choose, so that visual effects can match the sound. Empty if no row matches.",
  },
  circumstances_of: {
    parameters: [{ name: "collider", type: { object: "Node" } }],
    result: "Dictionary",
    doc: "The `object` and `surface` of a node, as footsteps find them: from the metadata `earshot_object` and `earshot_surface`, else the name of its material.",
  },
  get_openness: {
    parameters: [{ name: "position", type: "Vector3" }],
    result: "float",
    doc: "Returns the share of the sky that is visible from a point: 0 indoors, and 1 on open ground.",
  },
  load_bank: {
    parameters: [{ name: "bank", type: "Variant" }],
    result: "bool",
    doc: "Adds an `EarshotBank`, or the file of one or of a JSON bank. It is read again whenever it changes. A bad one is refused with an error that names the row, and what was loaded stays.",
  },
  unload_bank: {
    parameters: [{ name: "bank", type: "Variant" }],
    doc: "Removes a bank. Sounds from it that are playing go on to their end.",
  },
  tune_kind: {
    parameters: [
      { name: "kind", type: "String" },
      { name: "ceiling", type: "int" },
      { name: "rank", type: "int", default: -1 },
    ],
    doc: "Sets one entry of `voice_ceilings`, and of `voice_ranks` unless the rank is negative.",
  },
  play_music: {
    parameters: [{ name: "track", type: "Variant" }],
    doc: "Fades the current music out, and then fades in a bank's track of this name, or an `AudioStream`. A track that has played before resumes where it fell silent.",
  },
  stop_music: { doc: "Fades the music out. The track remembers its position." },
  get_music: {
    result: "String",
    isConst: true,
    doc: "Returns the name of the track that was last asked for, or an empty string.",
  },
  set_music_layer: {
    parameters: [
      { name: "layer", type: "String" },
      { name: "level", type: "float" },
      { name: "seconds", type: "float", default: 1 },
    ],
    doc: "Fades one layer of the current track to a level from 0 to 1. It stays in time with the other layers.",
  },
  set_volume: {
    parameters: [
      { name: "name", type: "String" },
      { name: "volume", type: "float" },
    ],
    doc: 'Sets a volume from 0 to 1. The name is "sound", "music", or the name of one of the game\'s buses.',
  },
  get_volume: {
    parameters: [{ name: "name", type: "String" }],
    result: "float",
    isConst: true,
    doc: "Returns the volume that `set_volume` set, or 1 if it has set none.",
  },
  save_volumes: { result: "bool", doc: "Saves the volumes to `volume_file`, which is read when the game starts." },
};

export const eventSignals: Declared["signals"] = {
  event_played: {
    parameters: [
      { name: "id", type: "int" },
      { name: "event", type: "StringName" },
      { name: "row", type: "String" },
      { name: "position", type: "Vector3" },
    ],
    doc: "Emitted when an event has won a voice, or its loop has begun. Use it for captions.",
  },
};
