// The "Did you mean" of an error message.
import { closest } from "fastest-levenshtein";

/** Case makes no name nearer or further. */
export function suggestion(wrong: string, choices: readonly string[]): string {
  const lowerCase = choices.map((choice) => choice.toLowerCase());
  return `Did you mean "${choices[lowerCase.indexOf(closest(wrong.toLowerCase(), lowerCase))]}"?`;
}
