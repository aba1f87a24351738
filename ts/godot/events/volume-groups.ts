// The user's volume settings: the groups "sound" and "music", and any of the game's buses. They are saved in a file.

import { AudioServer, Engine, FileAccess } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { isVolume, readVolumes, type Volumes, writeVolumes } from "../../events/volume-file.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { bytesOfFile, fileExists, openFile, renameFile, textOfFile } from "../common/files.ts";
import { mixState } from "../mixer/mix-state.ts";
import { gameBusNames } from "../mixer/private-buses.ts";
import { runningRuntime } from "../runtime/runtime.ts";
import { readSettings } from "../settings.ts";

const isVolumeGroup = (name: string): name is keyof typeof mixState.volumeGroups =>
  Object.hasOwn(mixState.volumeGroups, name);

function faultOrVolumes(path: string): Volumes | string {
  const bytes = bytesOfFile(path);
  if (bytes.includes(0)) return "it is no text";
  // Godot would complain of each byte that is no UTF-8, so only a file that has the right form reaches its decoder.
  const rough = readVolumes(Array.from(bytes, (byte) => (byte < 128 ? String.fromCharCode(byte) : " ")).join(""));
  const isAscii = bytes.every((byte) => byte < 128);
  return isAscii || (typeof rough === "string" && !rough.includes("twice")) ? rough : readVolumes(textOfFile(path));
}

class PlayerVolumes {
  private values?: Volumes;
  private isFileDamaged = false;
  /** What the game's layout gave each bus, which its slider scales. */
  private readonly designed = new Map<string, number>();

  /** It reads the file once. */
  load(): Volumes {
    if (this.values) return this.values;
    const path = Engine.is_editor_hint() ? "" : readSettings().volume_file;
    const read = path && fileExists(path) ? faultOrVolumes(path) : new Map();
    this.isFileDamaged = typeof read === "string";
    if (typeof read === "string")
      warnOnce(`The volumes in ${path} cannot be read: ${read}. The defaults are used, and the file is kept.`);
    this.values = typeof read === "string" ? new Map() : read;
    for (const [name, value] of this.values) this.apply(name, value);
    return this.values;
  }

  /** Each frame. A bus may be added late, or put back as it was designed by a new layout. */
  followBuses(): void {
    for (const [name, value] of this.values ?? []) {
      const bus = isVolumeGroup(name) ? -1 : AudioServer.get_bus_index(name);
      if (bus < 0) this.designed.delete(name);
      else if (
        (this.designed.get(name) ?? AudioServer.get_bus_volume_linear(bus)) === AudioServer.get_bus_volume_linear(bus)
      )
        this.apply(name, value);
    }
  }

  get(name: string): number {
    return this.load().get(name) ?? 1;
  }

  isKnown(name: string): boolean {
    return isVolumeGroup(name) || gameBusNames().includes(name);
  }

  faultOf(name: string): string {
    return `"${name}" is neither a volume group nor a bus. ${suggestion(name, [...Object.keys(mixState.volumeGroups), ...gameBusNames()])}`;
  }

  set(name: string, given: number): void {
    const value = Math.min(Math.max(given, 0), 1);
    if (!this.isKnown(name)) warnOnce(`Earshot.set_volume: ${this.faultOf(name)}`);
    else if (!isVolume(value)) warnOnce(`The volume "${name}" cannot be ${given}. It must be from 0 to 1.`);
    else this.apply(name, value, this.load());
  }

  /** A file that could not be read is moved aside first. */
  save(): boolean {
    const path = readSettings().volume_file;
    if (!path || Engine.is_editor_hint()) return false;
    const text = writeVolumes(this.load());
    let aside = `${path}.damaged`;
    while (fileExists(aside)) aside += "_";
    if (this.isFileDamaged) this.isFileDamaged = fileExists(path) && !renameFile(path, aside);
    const file = this.isFileDamaged ? null : openFile(`${path}.new`, FileAccess.WRITE);
    const isWritten = file?.store_string(text);
    file?.close();
    if (isWritten && renameFile(`${path}.new`, path)) return true;
    warnOnce(`The volumes cannot be saved: ${path} cannot be written.`);
    return false;
  }

  private apply(name: string, value: number, values?: Volumes): void {
    values?.set(name, value);
    if (isVolumeGroup(name)) {
      mixState.volumeGroups[name] = value;
      runningRuntime()?.output.buses.updateControls();
      return;
    }
    const bus = AudioServer.get_bus_index(name);
    if (bus < 0 || Engine.is_editor_hint()) return;
    const designed = this.designed.get(name) ?? AudioServer.get_bus_volume_linear(bus);
    this.designed.set(name, designed);
    AudioServer.set_bus_volume_linear(bus, designed * value);
  }
}

export const volumes = new PlayerVolumes();
