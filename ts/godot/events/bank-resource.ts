// Writes an EarshotBank out as the document that a JSON bank is, so that one reader checks both.

import { getterCalls, type WatchedGetters } from "../../bindings/change-watch.ts";
import { AudioStream, Resource } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { InstanceId } from "../../bindings/values.ts";
import type { Recording } from "../../events/bank.ts";
import { BANK_FIELDS, type BankClass } from "../classes/bank-fields.ts";
import { recordingOf, type Stream } from "./recordings.ts";

const GETTERS = Object.fromEntries(
  Object.entries(BANK_FIELDS).map(([name, fields]) => [
    name,
    getterCalls(...Object.keys(fields).map((key): [string, string] => ["get", key])),
  ]),
);

export class BankResource {
  readonly document: Record<string, unknown>;
  /** They notice any edit to it. */
  readonly watched: WatchedGetters[] = [];
  private readonly sounds: Record<string, unknown> = {};
  private readonly soundNames = new Map<InstanceId, string>();
  private readonly streams = new Map<string, AudioStream>();

  constructor(bank: Resource) {
    const { format_version: version, ...rest } = this.fieldsOf(bank, "EarshotBank") as Record<string, unknown>;
    this.document = { version, ...rest, sounds: this.sounds };
  }

  load(name: string): Recording<Stream> | string {
    const stream = this.streams.get(name);
    return stream ? recordingOf(stream) : "its stream is empty.";
  }

  private fieldsOf(resource: unknown, className: BankClass): unknown {
    if (!Resource.is(resource) || !resource.is_class(className)) return undefined;
    this.watched.push([resource, GETTERS[className]]);
    const entries = Object.entries(BANK_FIELDS[className]).map(([key, { type }]) => {
      if (key === "data") return [key, native.readOpaque(resource, key)];
      const value = resource.get(key);
      if (typeof type === "string") return [key, value];
      if ("object" in type) return [key, value ? this.itemOf(value, type.object) : undefined];
      return [key, (value as unknown[]).map((item) => this.itemOf(item, type.array))];
    });
    return Object.fromEntries(entries);
  }

  private itemOf(item: unknown, className: string): unknown {
    if (className === "EarshotSound" && Resource.is(item)) return this.nameOfSound(item);
    if (className !== AudioStream.className) return this.fieldsOf(item, className as BankClass);
    const name = `stream ${this.streams.size}`;
    if (AudioStream.is(item)) this.streams.set(name, item);
    return AudioStream.is(item) ? name : "empty";
  }

  private nameOfSound(sound: Resource): string {
    const known = this.soundNames.get(sound.get_instance_id());
    if (known) return known;
    const given = sound.get_name() || sound.get_path() || "unnamed";
    const name = [...this.soundNames.values()].includes(given) ? `${given} ${this.soundNames.size + 1}` : given;
    this.soundNames.set(sound.get_instance_id(), name);
    this.sounds[name] = this.fieldsOf(sound, "EarshotSound");
    return name;
  }
}
