// Zig is Clang with the headers and the C++ runtime of every system, so one machine compiles for all.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { cacheDir } from "../paths.ts";
import { findOnPath, run, runChecked } from "../process.ts";
import { UserError } from "../user-error.ts";
import { fetchCondaPackage } from "./conda.ts";
import { PROGRAM_VERSIONS } from "./libraries.ts";

/** Its options and its linker change from one minor version to the next. */
const SERIES = PROGRAM_VERSIONS.zig.replace(/\.\d+$/, "");

export interface Zig {
  program: string;
  version: string;
  env: Record<string, string>;
  /** The sources of the runtimes that it links in, with their licences. */
  libDir: string;
}

async function versionOf(program: string): Promise<string> {
  return (await run(program, ["version"], { timeoutSeconds: 60 })).stdout.trim() || "unknown";
}

async function findProgram(): Promise<string> {
  const fits = async (program: string) => (await versionOf(program)).startsWith(`${SERIES}.`);
  const named = process.env.ZIG;
  if (named) {
    const program = existsSync(named) ? resolve(named) : findOnPath(named);
    if (!program) throw new UserError(`ZIG names "${named}", which does not exist.`);
    if (await fits(program)) return program;
    throw new UserError(`ZIG names "${named}", whose version is ${await versionOf(program)}. Earshot needs ${SERIES}.`);
  }
  const onPath = findOnPath("zig");
  if (onPath && (await fits(onPath))) return onPath;
  const prefix = await fetchCondaPackage("zig", PROGRAM_VERSIONS.zig);
  if (prefix) return join(prefix, "bin", "zig");
  throw new UserError(
    `packaging needs Zig ${SERIES} as its cross-compiler. Download it from ziglang.org, and put it on the PATH or ` +
      "name it in ZIG. Or put micromamba on the PATH, and it is fetched from conda-forge.",
  );
}

export async function ensureZig(): Promise<Zig> {
  const program = await findProgram();
  const env = { ZIG_GLOBAL_CACHE_DIR: join(cacheDir, "zig"), ZIG_LOCAL_CACHE_DIR: join(cacheDir, "zig") };
  const libDir = /lib_dir\W+"([^"]+)"/.exec(await runChecked(program, ["env"], { env, cwd: "/" }))?.[1] ?? "";
  return { program, version: await versionOf(program), env, libDir: resolve("/", libDir) };
}
