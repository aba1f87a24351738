// Holds the C++ to the rules that biome.json sets for TypeScript: includes run one way, and close no circle.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** What each folder of `extension` may include besides itself. The programs in the other folders may include any. */
const ALLOWED: Record<string, string[]> = {
  core: [],
  geometry: ["core"],
  propagation: ["core", "geometry"],
  dsp: ["core"],
  bindings: ["core", "geometry", "propagation", "dsp"],
  godot: ["core", "geometry", "propagation", "dsp", "bindings"],
};

/** For each file, those that it includes. Paths are from `extension`. */
export type Includes = Map<string, string[]>;

export function readIncludes(folder: string): Includes {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => /\.(h|cpp)$/.test(file));
  const includesOf = (file: string) =>
    [...readFileSync(join(folder, file), "utf8").matchAll(/^#include "([^"]+)"/gm)].map(([, path]) => path);
  // Generated headers and those of libraries are not among the files.
  return new Map(files.map((file) => [file, includesOf(file).filter((path) => files.includes(path))]));
}

function wrongDirections(includes: Includes): string[] {
  const folderOf = (file: string) => file.split("/")[0];
  return [...includes].flatMap(([file, included]) => {
    const own = folderOf(file);
    if (!(own in ALLOWED)) return [];
    const allowed = [own, ...ALLOWED[own]];
    return included
      .filter((path) => !allowed.includes(folderOf(path)))
      .map((path) => `extension/${file} includes ${path}, but ${own} may include only ${allowed.join(", ")}.`);
  });
}

function circles(includes: Includes): string[] {
  const faults: string[] = [];
  const done = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file))
      faults.push(`Includes close a circle: ${[...path.slice(path.indexOf(file)), file].join(" → ")}`);
    else if (!done.has(file)) for (const next of includes.get(file) ?? []) visit(next, [...path, file]);
    done.add(file);
  }
  for (const file of includes.keys()) visit(file, []);
  return faults;
}

export const includeFaults = (includes: Includes) => [...wrongDirections(includes), ...circles(includes)];
