import { closest } from "fastest-levenshtein";
import type { JSONPath } from "jsonc-parser";
import type { JsonDocument } from "./document.ts";

export function suggestion(wrong: string, valid: readonly string[]): string {
  return `Did you mean "${closest(wrong, valid)}"?`;
}

export function expectName(
  document: JsonDocument,
  path: JSONPath,
  name: string,
  what: string,
  known: readonly string[],
): void {
  if (!known.includes(name)) document.fail(path, `"${name}" is no ${what}. ${suggestion(name, known)}`);
}
