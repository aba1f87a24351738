import { existsSync } from "node:fs";
import { Command } from "commander";
import { textTable } from "../../analysis/report/table.ts";
import { buildPrograms } from "../../support/build/cmake.ts";
import { isAddonBuilt } from "../../support/build/ensure-addon.ts";
import { addonDir, isCheckout } from "../../support/paths.ts";
import { findOnPath } from "../../support/process.ts";
import { packageSetFolder } from "../../support/setup/debian.ts";
import { findGodot } from "../../support/setup/godot.ts";
import { folderVariable, NATIVE_LIBRARIES, packageSetOf } from "../../support/setup/libraries.ts";
import { systemPrograms } from "../../support/setup/system-packages.ts";
import { UserError } from "../../support/user-error.ts";
import { JSON_HELP, printJson } from "../options.ts";

interface Requirement {
  name: string;
  found: boolean;
  /** Whether capturing needs it. The rest is for working on Earshot. */
  required: boolean;
  detail: string;
}

const BUILDER = isCheckout ? '"npm run build"' : 'the first "earshot install" or "earshot compare"';

function requirement(name: string, place: string | undefined, cure: string, required = true): Requirement {
  return { name, found: place !== undefined, required, detail: place ?? cure };
}

async function godotRequirement(): Promise<Requirement> {
  try {
    const godot = await findGodot();
    const cure = 'put Godot 4.6 or later on the PATH or in GODOT; on Debian, "earshot compare" fetches it';
    return requirement("Godot", godot && `${godot.version} (${godot.origin})`, cure);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return requirement("Godot", undefined, error.message);
  }
}

function librariesRequirement(): Requirement {
  const names = Object.keys(NATIVE_LIBRARIES);
  const folderOf = (name: string) => process.env[folderVariable(name)] || packageSetFolder(packageSetOf(name));
  const missing = names.filter((name) => !existsSync(folderOf(name)));
  const cure = `${BUILDER} fetches them on Debian; elsewhere, name folders in ${missing.map(folderVariable).join(", ")}`;
  return requirement("libraries", missing.length === 0 ? names.join(", ") : undefined, cure);
}

/** An installed package that has its library needs nothing to build one, and none needs the tools of the tests. */
function toolRequirements(): Requirement[] {
  const builds = isCheckout || !isAddonBuilt();
  const required: string[] = [...(builds ? buildPrograms() : []), "Xvfb"];
  const programs = Object.entries(systemPrograms)
    .filter(([name]) => process.platform === "linux" && (isCheckout || required.includes(name)))
    .map(([name, { debianPackage, purpose }]) =>
      requirement(
        name,
        findOnPath(name),
        `for ${purpose}: sudo apt-get install ${debianPackage}`,
        required.includes(name),
      ),
    );
  return builds ? [...programs, librariesRequirement()] : programs;
}

async function doctor(flags: { json?: boolean }): Promise<void> {
  const findings = [
    await godotRequirement(),
    ...toolRequirements(),
    requirement("addon", isAddonBuilt() ? addonDir : undefined, `${BUILDER} builds it`),
  ];
  const ready = findings.every(({ found, required }) => found || !required);
  const state = ({ found, required }: Requirement) => (found ? "ok" : required ? "MISSING" : "optional");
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
