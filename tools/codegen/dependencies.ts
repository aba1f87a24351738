// Finds or fetches each native library, holds it to cmake/dependencies.json, and copies it into the build folder.
// So the compiler sees the very files that were checked, in one layout wherever they came from.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { progress } from "../../support/progress.ts";
import { fetchPackages } from "../../support/setup/debian.ts";
import { folderVariable, type Library, NATIVE_LIBRARIES, packageSetOf } from "../../support/setup/libraries.ts";
import { UserError } from "../../support/user-error.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";
import { licenceOf, USED_LIBRARIES_FILE, type UsedLibrary } from "./licences.ts";
import { patchQuickJs } from "./patch-quickjs.ts";

const UNKNOWN = "unknown";

const sha256Of = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");
const isBefore = (version: string, other: string) => version.localeCompare(other, "en", { numeric: true }) < 0;

function filesIn(folder: string, { files }: Library): string[] {
  if (!existsSync(folder)) return [];
  const pattern = new RegExp(files);
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => pattern.test(path))
    .sort();
}

/** What `sha256sum FILES | sha256sum` prints. */
function checksumOf(folder: string, paths: string[]): string {
  return sha256Of(paths.map((path) => `${sha256Of(readFileSync(join(folder, path)))}  ${path}\n`).join(""));
}

function versionOf({ versionMacros, debian }: Library, folder: string, sources: string): string {
  if (versionMacros && existsSync(join(sources, versionMacros.file))) {
    const header = readFileSync(join(sources, versionMacros.file), "utf8");
    const part = (name: string) => new RegExp(`#define ${versionMacros.prefix}_${name} +(\\d+)`).exec(header)?.[1] ?? 0;
    return ["MAJOR", "MINOR", "PATCH"].map(part).join(".");
  }
  const changelog = join(folder, "usr/share/doc", debian.package, "changelog.Debian.gz");
  if (!existsSync(changelog)) return UNKNOWN;
  return /\((?:\d+:)?([\d.]+)/.exec(gunzipSync(readFileSync(changelog)).toString())?.[1] ?? UNKNOWN;
}

/** Returns the version of files that are not the stated ones, if they may be built. */
function acceptOther(library: Library, folder: string, sources: string, sha256: string): string {
  const { title, accepts } = library;
  if (!accepts)
    throw new UserError(
      `${title} in ${folder} has the checksum ${sha256}. cmake/dependencies.json asks for ${library.version}, ` +
        `whose checksum is ${library.sha256}.`,
    );
  const version = versionOf(library, folder, sources);
  if (version !== UNKNOWN && (isBefore(version, accepts.from) || !isBefore(version, accepts.before)))
    throw new UserError(
      `${title} in ${folder} is version ${version}. cmake/dependencies.json accepts ${accepts.from} or later, ` +
        `before ${accepts.before}.`,
    );
  progress(`Using ${title} of version ${version}, whose files differ from those of the tested ${library.version}`);
  return version;
}

async function copyLibrary(name: string, given: string, into: string): Promise<{ used: UsedLibrary; read: string[] }> {
  const library = NATIVE_LIBRARIES[name];
  const folder = given ? resolve(given) : await fetchPackages(packageSetOf(name));
  const places = library.foundIn.map((place) => join(folder, place));
  const sources = places.find((place) => existsSync(join(place, library.marker)));
  if (!sources)
    throw new UserError(
      `${library.title} is not in ${folder}: there is no ${library.marker} in ${places.join(" or ")}. ` +
        `${folderVariable(name)} names its folder.`,
    );
  const paths = filesIn(sources, library);
  const sha256 = checksumOf(sources, paths);
  const version = sha256 === library.sha256 ? library.version : acceptOther(library, folder, sources, sha256);
  for (const stale of filesIn(into, library).filter((path) => !paths.includes(path))) rmSync(join(into, stale));
  for (const path of paths) {
    const content = readFileSync(join(sources, path));
    writeIfChanged(join(into, path), path === "quickjs.c" ? patchQuickJs(content.toString()) : content);
  }
  const used = { name: library.title, use: library.use, version, sha256, text: licenceOf(library, folder) };
  return { used, read: paths.map((path) => join(sources, path)) };
}

/** Each choice is `NAME=FOLDER`, with no folder for a library that is to be fetched. */
export default async function copyLibraries(into: string, ...choices: string[]): Promise<string[]> {
  const copied = [];
  for (const name of Object.keys(NATIVE_LIBRARIES)) {
    const given = choices.find((choice) => choice.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
    copied.push(await copyLibrary(name, given, join(into, name)));
  }
  const record = copied.map(({ used }) => used);
  writeIfChanged(join(into, USED_LIBRARIES_FILE), `${JSON.stringify(record, null, 2)}\n`);
  return copied.flatMap(({ read }) => read);
}
