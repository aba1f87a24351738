import { closest } from "fastest-levenshtein";

export function suggestion(wrong: string, choices: readonly string[]): string {
  return `Did you mean "${closest(wrong.toLowerCase(), choices)}"?`;
}
