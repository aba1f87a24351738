// The resources that a bank is made of in the inspector. They only hold data.
import { native } from "../bridge/native.ts";
import { extend, registerClass, variantTypeOf } from "../bridge/script-class.ts";
import { Resource } from "../generated/godot.ts";
import { BANK_FIELDS, type BankClass } from "./bank-fields.ts";

const DOCS: Record<BankClass, string> = {
  EarshotBank:
    "Says what each event sounds like, and holds the music. Name its file in `Earshot.banks`, or give it to `Earshot.load_bank`.",
  EarshotRow:
    "What one event sounds like in some circumstances. Of the rows of an `EarshotBank` that fit, the one with the most conditions wins.",
  EarshotSound: "A set of versions, of which one plays at random, and never the last one again.",
  EarshotVersion: "One version of an `EarshotSound`: recordings or other sounds, layered or chained.",
  EarshotLayer: "A recording or a sound in an `EarshotVersion`.",
  EarshotTrack: "A piece of music for `Earshot.play_music`.",
  EarshotStem: "One of the recordings of an `EarshotTrack`.",
};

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
    registerClass(Data, { name, doc: DOCS[name as BankClass], properties });
  }
}
