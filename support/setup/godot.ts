import { existsSync } from "node:fs";
import { join } from "node:path";
import { findOnPath, run } from "../process.ts";
import { UserError } from "../user-error.ts";
import { fetchPackages, type PackageSet, packageSetFolder } from "./debian.ts";
import { type Command, softwareVulkanOf, sysrootCommand } from "./sysroot.ts";

export interface Godot extends Command {
  version: string;
  /** Where it came from, in words. */
  origin: string;
}

/** Of Godot 4. */
export const LEAST_MINOR_VERSION = 6;

const godotSet: PackageSet = {
  name: "godot",
  packages: ["godot", "mesa-vulkan-drivers", "libvulkan1"],
  withDependencies: true,
  otherwise: "Or install Godot 4.6 or later from godotengine.org, and put it on the PATH or name it in GODOT.",
};

function isRecentEnough(version: string): boolean {
  const [major, minor] = version.split(".").map(Number);
  return major === 4 && minor >= LEAST_MINOR_VERSION;
}

async function identify(command: Command, origin: string): Promise<Godot> {
  const result = await run(command.program, [...command.args, "--headless", "--version"], { timeoutSeconds: 30 });
  if (result.timedOut) throw new UserError(`Godot (${origin}) hung: it did not print its version in 30 s.`);
  return { ...command, origin, version: /^\d+\.\d+\S*/m.exec(result.stdout)?.[0] ?? "unknown" };
}

function cachedGodot(sysroot: string): Promise<Godot> {
  const command = sysrootCommand(sysroot, join(sysroot, "usr/bin/godot"));
  return identify({ ...command, env: { VK_DRIVER_FILES: softwareVulkanOf(sysroot) } }, `Debian's, in ${sysroot}`);
}

/** The Godot that `GODOT` names, else a 4.6 or later on the PATH, else the one fetched before. */
export async function findGodot(): Promise<Godot | undefined> {
  const named = process.env.GODOT;
  if (named) {
    const program = existsSync(named) ? named : findOnPath(named);
    if (!program) throw new UserError(`GODOT names "${named}", which does not exist.`);
    const godot = await identify({ program, args: [], env: {} }, `GODOT=${named}`);
    if (isRecentEnough(godot.version)) return godot;
    throw new UserError(`GODOT names "${named}", whose version is ${godot.version}. Earshot needs Godot 4.6 or later.`);
  }
  for (const program of ["godot", "godot4"].map(findOnPath)) {
    const godot = program && (await identify({ program, args: [], env: {} }, program));
    if (godot && isRecentEnough(godot.version)) return godot;
  }
  const sysroot = packageSetFolder(godotSet);
  return existsSync(sysroot) ? cachedGodot(sysroot) : undefined;
}

let ensured: Promise<Godot> | undefined;

export function ensureGodot(): Promise<Godot> {
  ensured ??= findGodot().then(async (found) => found ?? cachedGodot(await fetchPackages(godotSet)));
  return ensured;
}
