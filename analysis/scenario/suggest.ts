import { closest } from "fastest-levenshtein";

export function suggestion(wrong: string, valid: readonly string[]): string {
  return `Did you mean "${closest(wrong, valid)}"?`;
}
