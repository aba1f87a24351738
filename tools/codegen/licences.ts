// The notices that must travel with the library, taken from the very packages that go into it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "../../support/paths.ts";
import type { Library } from "../../support/setup/libraries.ts";
import { UserError } from "../../support/user-error.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";

export interface Credit {
  name: string;
  use: string;
  text: string;
}

/** A native library as one build found it. */
export interface UsedLibrary extends Credit {
  version: string;
  sha256: string;
}

/** In a build's folder of dependencies. */
export const USED_LIBRARIES_FILE = "used.json";

const INTRODUCTION = `# Credits

Earshot's library contains the work below. Ship this file and LICENSE with your game, or show their text in its credits.
Its bindings and \`godot.d.ts\` are generated from the API of Godot Engine, which is under the MIT licence.`;

/** The chosen paragraphs of a file in Debian's copyright format, and the text of each licence that they name. */
function debianNotice(copyright: string, files: RegExp): string | undefined {
  const paragraphs = copyright.split(/\n\s*\n/).map((paragraph) => paragraph.trim());
  const licencesOf = (paragraph: string) => /^License: (.*)/m.exec(paragraph)?.[1].split(/ and | or /) ?? [];
  const chosen = paragraphs.filter((paragraph) => files.test(paragraph));
  const texts = paragraphs.filter(
    (paragraph) => paragraph.startsWith("License:") && chosen.flatMap(licencesOf).includes(licencesOf(paragraph)[0]),
  );
  return chosen.length > 0 ? [...chosen, ...texts].join("\n\n").replace(/^ \.$/gm, "") : undefined;
}

/** `folder` is an unpacked Debian package, or the archive of the library's makers. */
export function licenceOf({ title, debian, licenceFiles = [], terms }: Library, folder: string): string {
  const read = (path: string) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : "");
  const copyright = `usr/share/doc/${debian.package}/copyright`;
  const text =
    debianNotice(read(copyright), new RegExp(debian.copyright, "s")) ??
    (licenceFiles.every(read) && licenceFiles.map(read).join("\n"));
  const licence = text || terms;
  if (licence) return licence;
  throw new UserError(
    `cannot find the licence of ${title}: ${folder} has neither ${licenceFiles.join(" and ")} nor ${copyright}.`,
  );
}

function nativeCredits(record: string): Credit[] {
  const libraries: UsedLibrary[] = JSON.parse(readFileSync(record, "utf8"));
  return libraries.map(({ name, use, version, sha256, text }) => ({
    name,
    use: `${use}. Version: ${version}. SHA-256 of the files used: \`${sha256}\``,
    text,
  }));
}

/** Of every npm package that a script's source map names. */
function scriptCredits(maps: string[]): Credit[] {
  const sources = maps.flatMap((file): string[] => JSON.parse(readFileSync(file, "utf8")).sources);
  const folders = sources.flatMap((source) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(source) ?? []);
  return [...new Set(folders.sort())].map((path) => {
    const folder = resolve(root, path);
    const { name, description } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new UserError(`the npm package ${name} is in the addon's scripts, and has no licence file.`);
    return { name, use: description, text: readFileSync(join(folder, file), "utf8") };
  });
}

/** Writes into `folder` the credits of the library that was built in `built`, with Earshot's licence and changelog. */
export default function writeNotices(built: string, folder: string, more: Credit[] = []): string[] {
  const record = join(built, "dependencies", USED_LIBRARIES_FILE);
  const embedded = join(built, "embedded", "library-resources");
  const maps = readdirSync(embedded).flatMap((name) => (name.endsWith(".js.map") ? [join(embedded, name)] : []));
  const credits = [...nativeCredits(record), ...scriptCredits(maps), ...more];
  const sections = credits.map(
    ({ name, use, text }) => `## ${name}\n\n${use.replace(/\.$/, "")}.\n\n~~~text\n${text.trim()}\n~~~`,
  );
  writeIfChanged(join(folder, "CREDITS.md"), `${[INTRODUCTION, ...sections].join("\n\n")}\n`);
  const copied = ["LICENSE", "CHANGELOG.md"];
  for (const name of copied) writeIfChanged(join(folder, name), readFileSync(join(root, name)));
  return [record, ...copied];
}
