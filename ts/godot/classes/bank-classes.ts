// The resources that a bank is made of in the inspector. They only hold data.

import { variantTypeOf } from "../../bindings/class-members.ts";
import { Engine, Resource } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { extend, registerClass } from "../../bindings/script-class.ts";
import { BANK_FIELDS, type BankClass } from "./bank-fields.ts";

type Labelled = Resource & { labels?: { name?: string; event?: string } };

const DOCS: Record<BankClass, string> = {
  EarshotBank:
    "Says what each event sounds like, and holds the music. Name its file in `Earshot.banks`, or give it to `Earshot.load_bank`.",
  EarshotRow:
    "A rule that says which sound an event makes in some circumstances. When several rows of an `EarshotBank` match, the one with the most conditions wins.",
  EarshotSound: "A sound with several versions. One plays at random, and never the same one twice in a row.",
  EarshotVersion: "One version of an `EarshotSound`: recordings or other sounds, layered or chained.",
  EarshotLayer: "A recording or a sound in an `EarshotVersion`.",
  EarshotTrack: "A piece of music for `Earshot.play_music`.",
  EarshotStem: "One of the recordings of an `EarshotTrack`.",
};

/** The inspector labels a resource in a list by its `resource_name`. */
function showNameInLists(prototype: Resource): void {
  for (const key of ["name", "event"] as const) {
    Object.defineProperty(prototype, key, {
      get(this: Labelled) {
        return this.labels?.[key];
      },
      set(this: Labelled, text: string) {
        this.labels = { ...this.labels, [key]: text };
        // Godot cannot be called about a resource that it is still making, when both are empty.
        if (text && Engine.is_editor_hint()) this.set_name(this.labels.name || text);
      },
    });
  }
}

export function registerBankClasses(): void {
  for (const [name, properties] of Object.entries(BANK_FIELDS)) {
    class Data extends extend(Resource) {
      constructor() {
        super();
        for (const [key, { type, initial }] of Object.entries(properties)) {
          const empty = type === "Dictionary" ? {} : [];
          Object.assign(this, { [key]: initial === undefined ? native.typed(empty, variantTypeOf(type)) : initial });
        }
      }
    }
    if ("name" in properties) showNameInLists(Data.prototype);
    registerClass(Data, { name, doc: DOCS[name as BankClass], properties });
  }
}
