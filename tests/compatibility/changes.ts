// What has changed on purpose since a release. A name can never go: only a default or a wider type belongs here.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { root } from "../../support/paths.ts";
import { differences, type Facts, recorded } from "./facts.ts";

interface Change {
  is: string;
  /** The words of CHANGELOG.md that announce it. */
  announcement: string;
}

/** By the name of a fact. */
const CHANGES: Record<string, Change> = {
  "method Earshot.query_path(0 from)": {
    is: "Variant",
    announcement: "`query_path` takes a player in the place of its first point",
  },
  "method Earshot.query_path(2 with_reverb) default": {
    is: "true",
    announcement: "`query_path` counts reverb by default",
  },
};

/** Today's facts hold all of one part of a release's. */
export function expectKept(release: string, part: string, today: Facts): void {
  const changelog = readFileSync(join(root, "CHANGELOG.md"), "utf8").replace(/\s+/g, " ");
  const expected = recorded(release, part);
  for (const [name, { is, announcement }] of Object.entries(CHANGES))
    if (name in expected && changelog.includes(announcement)) expected[name] = is;
  expect(Object.keys(expected)).not.toEqual([]);
  expect(differences(expected, today)).toEqual([]);
}
