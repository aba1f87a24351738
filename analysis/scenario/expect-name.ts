import type { JSONPath } from "jsonc-parser";
import { suggestion } from "../../ts/shared/suggestion.ts";
import type { JsonDocument } from "./document.ts";

export function expectName(
  document: JsonDocument,
  path: JSONPath,
  name: string,
  what: string,
  known: readonly string[],
): void {
  if (!known.includes(name)) document.fail(path, `"${name}" is no ${what}. ${suggestion(name, known)}`);
}
