import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { addonDir } from "../../tools/paths.ts";
import { findOnPath } from "../../tools/process.ts";
import { packageSetFolder } from "../../tools/setup/debian-testing.ts";
import { findGodot } from "../../tools/setup/godot.ts";
import { librarySet } from "../../tools/setup/libraries.ts";
import { type SystemProgram, systemPrograms } from "../../tools/setup/system-packages.ts";
import { UserError } from "../../tools/user-error.ts";
import { textTable } from "../report/text.ts";
import { JSON_HELP, printJson } from "./options.ts";

interface Finding {
  name: string;
  found: boolean;
  /** Whether capturing needs it. The rest is for working on Earshot. */
  required: boolean;
  detail: string;
}

const CAPTURE_PROGRAMS: string[] = ["g++", "gcc", "Xvfb"] satisfies SystemProgram[];

function finding(name: string, place: string | undefined, cure: string, required = true): Finding {
  return { name, found: place !== undefined, required, detail: place ?? cure };
}

async function godotFinding(): Promise<Finding> {
  try {
    const godot = await findGodot();
    const cure = 'put Godot 4.6 or later on the PATH or in GODOT; on Debian, "npm start" fetches it';
    return finding("Godot", godot && `${godot.version} (${godot.origin})`, cure);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return finding("Godot", undefined, error.message);
  }
}

async function doctor(flags: { json?: boolean }): Promise<void> {
  const [libraries, binaries] = [packageSetFolder(librarySet), join(addonDir, "bin")];
  const isBuilt = existsSync(binaries) && readdirSync(binaries).length > 0;
  const findings = [
    await godotFinding(),
    ...Object.entries(systemPrograms).map(([name, { debianPackage, purpose }]) =>
      finding(
        name,
        findOnPath(name),
        `for ${purpose}: sudo apt-get install ${debianPackage}`,
        CAPTURE_PROGRAMS.includes(name),
      ),
    ),
    finding("libraries", existsSync(libraries) ? libraries : undefined, '"npm run build" fetches them'),
    finding("addon", isBuilt ? addonDir : undefined, '"npm run build" builds it'),
  ];
  const ready = findings.every(({ found, required }) => found || !required);
  const state = ({ found, required }: Finding) => (found ? "ok" : required ? "MISSING" : "optional");
  if (flags.json) printJson({ ready, findings });
  else console.log(textTable(findings.map((item) => [state(item), item.name, item.detail])));
  if (!ready) process.exitCode = 1;
}

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("say what is missing on this machine; installs nothing")
    .option("--json", JSON_HELP)
    .action(doctor);
}
