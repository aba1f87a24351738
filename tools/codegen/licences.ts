// The notices that must travel with the library, taken from the very packages that go into it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "../../support/paths.ts";
import { ensureLibraries } from "../../support/setup/libraries.ts";
import { UserError } from "../../support/user-error.ts";
import { writeIfChanged } from "./write-if-changed.ts";

export interface Credit {
  name: string;
  use: string;
  text: string;
}

/** `files` picks the paragraphs of Debian's copyright file that cover what is used. */
const NATIVE_PARTS = [
  {
    name: "QuickJS-ng",
    use: "The script engine, with the hash of its maps changed",
    from: "qjs-src",
    files: /^Files: \*/,
  },
  { name: "xsimd", use: "Vector arithmetic", from: "libxsimd-dev", files: /^Files: (\*|include)/ },
  { name: "KISS FFT", use: "Fourier transforms", from: "libkissfft-dev", files: /^Files: \*/ },
  {
    name: "readerwriterqueue",
    use: "Queues between threads",
    from: "libreaderwriterqueue-dev",
    files: /^Files: (\*|atomicops)/,
  },
  {
    name: "The KEMAR HRTF set",
    use: "Headphone output. Measured by Bill Gardner and Keith Martin, MIT Media Laboratory",
    from: "libmysofa1",
    files: /^Files:.*MIT_KEMAR_normal_pinna/s,
  },
];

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

async function nativeCredits(): Promise<Credit[]> {
  const { copyrightFileOf } = await ensureLibraries();
  return NATIVE_PARTS.map(({ name, use, from, files }) => {
    const file = copyrightFileOf(from);
    const text = existsSync(file) && debianNotice(readFileSync(file, "utf8"), files);
    if (!text) throw new UserError(`cannot find the licence of ${name}: it belongs in ${file}, in Debian's format.`);
    return { name, use, text };
  });
}

/** Of every npm package that a script's source map names. */
function scriptCredits(embedded: string[]): Credit[] {
  const sources = embedded
    .filter((file) => file.endsWith(".js"))
    .flatMap((file): string[] => JSON.parse(readFileSync(`${file}.map`, "utf8")).sources);
  const folders = sources.flatMap((source) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(source) ?? []);
  return [...new Set(folders.sort())].map((path) => {
    const folder = resolve(root, path);
    const { name, description } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new UserError(`the npm package ${name} is in the addon's scripts, and has no licence file.`);
    return { name, use: description, text: readFileSync(join(folder, file), "utf8") };
  });
}

export async function writeLicences(folder: string, embedded: string[], more: Credit[] = []): Promise<void> {
  const credits = [...(await nativeCredits()), ...scriptCredits(embedded), ...more];
  const sections = credits.map(
    ({ name, use, text }) => `## ${name}\n\n${use.replace(/\.$/, "")}.\n\n~~~text\n${text.trim()}\n~~~`,
  );
  writeIfChanged(join(folder, "CREDITS.md"), `${[INTRODUCTION, ...sections].join("\n\n")}\n`);
  writeIfChanged(join(folder, "LICENSE"), readFileSync(join(root, "LICENSE")));
}
