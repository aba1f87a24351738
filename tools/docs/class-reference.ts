// The manual's class reference, from the declarations that also make the editor's help and the typings.
import type { MethodDeclaration, PropertyDeclaration } from "../../ts/bindings/declaration.ts";
import { literal, typeName } from "../../ts/bindings/gdscript-text.ts";
import { SETTINGS } from "../../ts/shared/settings-table.ts";
import { type DeclaredClass, readDeclarations } from "../codegen/declarations.ts";
import { code, table } from "./markdown.ts";

const INTRODUCTION = `# Classes

<!-- "npm run format" writes this page from the classes' declarations. Edit those, and not this page. -->

This is the same text as in the editor's help. \`Earshot\` is a singleton, and also has each [setting](settings.md) as a
property. The [glossary](../glossary.md) explains the terms.`;

const entries = <Member>(members: object = {}) => Object.entries(members) as [string, Member][];

function signature(name: string, { parameters = [], result }: MethodDeclaration): string {
  const listed = parameters.map(
    (it) => `${it.name}: ${typeName(it.type)}${"default" in it ? ` = ${literal(it.default)}` : ""}`,
  );
  return code(`${name}(${listed.join(", ")})${result ? ` -> ${typeName(result)}` : ""}`);
}

function sectionOf({ declaration, base, defaultOf }: DeclaredClass): string {
  const { name, doc, properties, methods, signals, enums, enumDocs = {} } = declaration;
  const propertyRows = entries<PropertyDeclaration>(properties)
    .filter(([property]) => name !== "Earshot" || !(property in SETTINGS))
    .map(([property, { type, enumName, doc, reach }]) => [
      code(property),
      enumName ?? typeName(type),
      // One that is not saved is a state of the game, and has no default.
      typeof type === "string" && reach !== "script" ? code(literal(defaultOf(property))) : "",
      doc,
    ]);
  const callRows = (calls?: object) =>
    entries<MethodDeclaration>(calls).map(([call, it]) => [signature(call, it), it.doc]);
  const enumRows = entries<object>(enums).map(([enumName, values]) => [
    code(enumName),
    entries<number>(values)
      .map(([constant, value]) => code(`${constant} = ${value}`))
      .join(", "),
    enumDocs[enumName] ?? "",
  ]);
  return [
    `## ${name}`,
    `Extends ${code(base)}. ${doc}`,
    ...table(["Property", "Type", "Default", "Meaning"], propertyRows),
    ...table(["Method", "Does"], callRows(methods)),
    ...table(["Signal", "When"], callRows(signals)),
    ...table(["Enum", "Values", "Meaning"], enumRows),
  ].join("\n\n");
}

export async function classReference(): Promise<string> {
  const classes = (await readDeclarations()).toSorted((a, b) => (a.declaration.name < b.declaration.name ? -1 : 1));
  const contents = classes.map(({ declaration: { name } }) => `[${name}](#${name.toLowerCase()})`).join(", ");
  return [INTRODUCTION, contents, ...classes.map(sectionOf)].join("\n\n");
}
