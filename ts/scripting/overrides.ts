// Finds which of Godot's virtual methods a game's class overrides.
import { askClassDb } from "../bindings/class-db.ts";
import type { MethodDeclaration, TypeName } from "../bindings/declaration.ts";
import { virtualMethods } from "../bindings/generated/game-tables.ts";

type Overrides = Record<string, Omit<MethodDeclaration, "doc">>;

/** Those of `members` that are virtual methods of a node of Godot's, with their signatures. */
export function overridesOf(className: string, members: Set<string>): Overrides {
  if (!className) return {};
  const typeOf = (type: string) => (type === "Object" ? { object: "" } : type) as TypeName;
  const own = Object.entries(virtualMethods[className] ?? {})
    .filter(([name]) => members.has(name))
    .map(([name, [result, ...types]]) => [
      name,
      {
        result: result ? typeOf(result) : undefined,
        parameters: types.map((type) => ({ name: "", type: typeOf(type) })),
      },
    ]);
  return { ...overridesOf(askClassDb("get_parent_class", className) as string, members), ...Object.fromEntries(own) };
}
