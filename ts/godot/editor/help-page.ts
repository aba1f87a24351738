// Writes a class's declaration as the XML of Godot's class reference.
import type {
  ClassDeclaration,
  MethodDeclaration,
  ParameterDeclaration,
  PropertyDeclaration,
} from "../../bindings/declaration.ts";
import { literal, typeName } from "../../bindings/gdscript-text.ts";
import { ClassDB } from "../../bindings/generated/godot.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => ENTITIES[character]);

function element(name: string, attributes: Record<string, string | undefined>, content = ""): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${given.map(([key, value]) => ` ${key}="${escaped(value ?? "")}"`).join("")}>${content}</${name}>`;
}

export function helpOf(declaration: ClassDeclaration<never>, base: string): string {
  const properties = Object.entries(declaration.properties ?? {}) as [string, PropertyDeclaration][];
  const methods = Object.entries(declaration.methods ?? {}) as [string, MethodDeclaration][];
  const link = (word: string) => {
    if (ClassDB.class_exists(word)) return `[${word}]`;
    if (properties.some(([name]) => name === word)) return `[member ${word}]`;
    return methods.some(([name]) => name === word) ? `[method ${word}]` : `[code]${word}[/code]`;
  };
  const prose = (doc: string) => escaped(doc.replace(/`([^`]+)`/g, (_, word) => link(word)));
  const described = (doc: string) => element("description", {}, prose(doc));
  const parametersOf = (parameters: ParameterDeclaration[] = []) =>
    parameters
      .map((parameter, index) => {
        const value = "default" in parameter ? literal(parameter.default) : undefined;
        return element("param", {
          index: `${index}`,
          name: parameter.name,
          type: typeName(parameter.type),
          default: value,
        });
      })
      .join("");

  const methodItems = methods.map(([name, { doc, parameters, result, isConst }]) => {
    const content = element("return", { type: typeName(result) }) + parametersOf(parameters) + described(doc);
    return element("method", { name, qualifiers: isConst ? "const" : undefined }, content);
  });
  const memberItems = properties.map(([name, { doc, type, setter, getter, enumName }]) => {
    const attributes = {
      name,
      type: typeName(type),
      setter: setter ?? `set_${name}`,
      getter: getter ?? `get_${name}`,
      enum: enumName && `${declaration.name}.${enumName}`,
    };
    return element("member", attributes, prose(doc));
  });
  const signalItems = Object.entries(declaration.signals ?? {}).map(([name, { doc, parameters }]) =>
    element("signal", { name }, parametersOf(parameters) + described(doc)),
  );
  const constantItems = Object.entries(declaration.enums ?? {}).flatMap(([enumName, values]) =>
    Object.entries(values).map(([name, value]) =>
      element("constant", { name, value: `${value}`, enum: enumName }, prose(declaration.enumDocs?.[enumName] ?? "")),
    ),
  );
  const sections = { methods: methodItems, members: memberItems, signals: signalItems, constants: constantItems };
  return `<?xml version="1.0" encoding="UTF-8" ?>${element(
    "class",
    { name: declaration.name, inherits: base },
    element("brief_description", {}, prose(declaration.doc.split(/(?<=\.) /)[0])) +
      described(declaration.doc) +
      Object.entries(sections)
        .map(([name, items]) => element(name, {}, items.join("")))
        .join(""),
  )}`;
}
