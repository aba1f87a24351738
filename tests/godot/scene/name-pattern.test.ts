import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { NamePattern } from "../../../ts/godot/scene/materials/name-pattern.ts";

/** By the definition, which takes exponential time. */
function fits(pattern: string, name: string): boolean {
  if (pattern === "") return name === "";
  if (pattern[0] === "*") return fits(pattern.slice(1), name) || (name !== "" && fits(pattern, name.slice(1)));
  const isSame = pattern[0] === "?" || pattern[0].toLowerCase() === name[0]?.toLowerCase();
  return name !== "" && isSame && fits(pattern.slice(1), name.slice(1));
}

test("a pattern matches what its definition says, seed 1", () => {
  const random = seededRandom(1);
  const word = (letters: string) =>
    Array.from({ length: 8 * random() }, () => letters[Math.floor(letters.length * random())]).join("");
  let matched = 0;
  for (let round = 0; round < 3000; round++) {
    const text = word("aAb.(\\***??");
    const pattern = new NamePattern(text);
    for (const name of [word("aaAb"), word("ab.(\\\n")]) {
      expect(pattern.matches(name), `${text} on ${name}`).toBe(fits(text, name));
      matched += Number(fits(text, name));
    }
  }
  expect(matched).toBeGreaterThan(300);
});

test("a thousand stars are matched, where backtracking would never end", () => {
  const pattern = new NamePattern(`${"*a".repeat(1000)}*b`);
  expect([pattern.matches("a".repeat(5000)), pattern.matches(`${"a".repeat(5000)}b`)]).toEqual([false, true]);
});
