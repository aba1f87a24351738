// The inspector's form of a bank. Its properties, defaults, ranges and help come from the schema of the JSON form.
import * as z from "zod/mini";
import type { PropertyDeclaration, TypeName } from "../../bindings/declaration.ts";
import {
  layerSchema,
  rowSchema,
  soundSchema,
  stemSchema,
  trackSchema,
  versionSchema,
} from "../../events/bank-schema.ts";

export interface Field extends PropertyDeclaration {
  /** Undefined for a list or a dictionary, which each resource needs its own of. */
  initial?: unknown;
}

interface FieldSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
}

const STREAM = { object: "AudioStream" };
const SOUND = { object: "EarshotSound" };
const SIMPLE_TYPES: Record<string, TypeName> = { string: "String", number: "float", boolean: "bool" };

function fieldOf(
  { type = "", description = "", enum: choices, minimum, maximum, ...rest }: FieldSchema,
  given?: TypeName,
): Field {
  const doc = given === STREAM ? "The recording." : description;
  if (given) {
    const isOne = typeof given === "object" && "object" in given;
    return { type: given, doc, isOpaque: !isOne, initial: isOne ? null : undefined };
  }
  // The least step would round offsets to more than a sample.
  const range = minimum === undefined ? undefined : `${minimum},${maximum},0.000001,hide_slider`;
  return { type: SIMPLE_TYPES[type], doc, choices, range, initial: rest.default ?? "" };
}

function fieldsOf(schema: z.ZodMiniType, types: Record<string, TypeName>): Record<string, Field> {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input" });
  const entries = Object.entries(properties as Record<string, FieldSchema>);
  const fields = Object.fromEntries(entries.map(([name, described]) => [name, fieldOf(described, types[name])]));
  // Resource has a set_name of its own.
  return fields.name ? { ...fields, name: { ...fields.name, setter: "set_label", getter: "get_label" } } : fields;
}

const list = (array: string, doc: string): Field => ({ type: { array }, doc, isOpaque: true });

export const BANK_FIELDS = {
  EarshotLayer: fieldsOf(layerSchema, { stream: STREAM, sound: SOUND }),
  EarshotVersion: fieldsOf(versionSchema, { layers: { array: "EarshotLayer" } }),
  EarshotSound: fieldsOf(soundSchema, { recordings: { array: "AudioStream" }, versions: { array: "EarshotVersion" } }),
  EarshotRow: fieldsOf(rowSchema, { when: "Dictionary", sound: SOUND, data: "Dictionary" }),
  EarshotStem: fieldsOf(stemSchema, { stream: STREAM }),
  EarshotTrack: fieldsOf(trackSchema, { layers: { array: "EarshotStem" } }),
  EarshotBank: {
    format_version: {
      type: "int",
      reach: "stored",
      initial: 1,
      doc: "The version of the format. Godot stores none for 1.",
    },
    rows: list("EarshotRow", "The rules. Each says which sound an event makes in some circumstances."),
    music: list("EarshotTrack", "The tracks."),
  } as Record<string, Field>,
};

export type BankClass = keyof typeof BANK_FIELDS;
