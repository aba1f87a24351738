// A small incremental C and C++ build, on the compiler's own dependency files.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join, relative } from "node:path";
import { buildDir, generatedDir, isCheckout, root } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { ensureLibraries } from "../../support/setup/libraries.ts";
import type { Command } from "../../support/setup/sysroot.ts";
import { ensurePrograms } from "../../support/setup/system-packages.ts";
import { HOST_GCC, type Toolchain } from "./toolchain.ts";
import { writeIfChanged } from "./write-if-changed.ts";

const COMMON_FLAGS = ["-O2", "-fPIC", "-fvisibility=hidden", "-pthread", "-ffunction-sections", "-fdata-sections"];
const CXX_FLAGS = ["-std=c++20", "-fno-math-errno", "-Wall", "-Wextra", "-Wshadow"];

/** A `*.simd.cpp` file is compiled once with each of these. GCC fuses products with sums unasked. */
function simdVariants({ isX64, isGcc }: Toolchain): string[][] {
  return Object.entries({ baseline: [], ...(isX64 && { avx2: ["-mavx2", "-mfma"] }) }).map(([name, options]) => [
    ...options,
    "-O3",
    ...(isGcc ? [] : ["-ffp-contract=fast"]),
    `-DEARSHOT_ISA=${name}`,
  ]);
}

export interface Unit {
  source: string;
  flags: string[];
  objectDir?: string;
  /** Inputs that the compiler does not report. */
  alsoReads?: string[];
}

function isStale(output: string, inputs: string[]): boolean {
  const built = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  return inputs.some((input) => (statSync(input, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > built);
}

/** The C++ files of folders, or single files, given relative to the repository. */
export async function cxxUnits(paths: string[], extraFlags: string[] = [], toolchain = HOST_GCC): Promise<Unit[]> {
  const { includeDir, fftIncludeDir } = await ensureLibraries();
  // KISS FFT multiplies with std::complex, which would otherwise check each product for NaN.
  const fftFlags = ["-O3", "-fcx-limited-range", "-isystem", fftIncludeDir];
  const flags = [...CXX_FLAGS, `-I${join(root, "extension")}`, `-I${generatedDir}`, "-isystem", includeDir];
  return paths
    .flatMap((path) => (path.endsWith(".cpp") ? [path] : readdirSync(join(root, path)).map((name) => join(path, name))))
    .filter((path) => path.endsWith(".cpp"))
    .flatMap((path) => {
      const variants = path.endsWith(".simd.cpp")
        ? simdVariants(toolchain)
        : [path.endsWith("convolution/transform.cpp") ? fftFlags : []];
      return variants.map((variant) => ({ source: join(root, path), flags: [...flags, ...extraFlags, ...variant] }));
    });
}

function digest(parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 12);
}

function listedDependencies(dependencyFile: string): string[] {
  if (!existsSync(dependencyFile)) return [dependencyFile];
  const rule = readFileSync(dependencyFile, "utf8").replace(/\\\n/g, " ");
  const words = rule.slice(rule.indexOf(": ") + 2).match(/(?:\\ |\S)+/g) ?? [];
  return words.map((word) => word.replace(/\\([ #])/g, "$1").replaceAll("$$", "$"));
}

async function produce(output: string, { program, args, env }: Command, more: string[]): Promise<void> {
  // Renamed into place: a running Godot keeps the library it loaded, and a killed build leaves no stump. It has its
  // last name from the start, since some linkers write that into it.
  const folder = `${output}.${process.pid}.partial`;
  const partial = join(folder, basename(output));
  mkdirSync(folder, { recursive: true });
  try {
    await runChecked(program, [...args, ...more, "-o", partial], { env });
    renameSync(partial, output);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const forWhom = ({ name }: Toolchain) => (name ? ` for ${name}` : "");
const objectDirOf = ({ name = "" }: Toolchain, base = join(buildDir, "objects")) => join(base, name);

async function compile(unit: Unit, toolchain: Toolchain): Promise<string> {
  const name = `${basename(unit.source)}-${digest([unit.source, ...COMMON_FLAGS, ...unit.flags])}`;
  const object = join(objectDirOf(toolchain, unit.objectDir), `${name}.o`);
  const dependencyFile = `${object}.d`;
  if (isStale(object, [unit.source, ...listedDependencies(dependencyFile), ...(unit.alsoReads ?? [])])) {
    const shown = unit.source.startsWith(root) ? relative(root, unit.source) : basename(unit.source);
    progress(`Compiling ${shown}${forWhom(toolchain)}`);
    const isOurs = !unit.source.endsWith(".c");
    // A newer compiler's new warning must not stop a user's install.
    const isStrict = isOurs && toolchain.isGcc && isCheckout && process.env.EARSHOT_WERROR !== "0";
    const flags = [...COMMON_FLAGS, ...unit.flags, ...(isStrict ? ["-Werror"] : []), "-MMD", "-MF", dependencyFile];
    await produce(object, isOurs ? toolchain.cxx : toolchain.c, [...flags, "-c", unit.source]);
  }
  return object;
}

/** Has units that share their flags read `header`, parsed once. It should hold only headers that never change. */
export async function withPrecompiled(header: string, units: Unit[], toolchain = HOST_GCC): Promise<Unit[]> {
  if (toolchain.isGcc) await ensurePrograms("g++");
  const flags = [...COMMON_FLAGS, ...units[0].flags];
  const file = join(objectDirOf(toolchain), `common-${digest([header, ...flags])}.h`);
  const parsed = `${file}.${toolchain.isGcc ? "gch" : "pch"}`;
  writeIfChanged(file, header);
  if (isStale(parsed, [file])) await produce(parsed, toolchain.cxx, [...flags, "-x", "c++-header", file]);
  const use = toolchain.isGcc ? ["-include", file] : ["-include-pch", parsed];
  return units.map((unit) => ({ ...unit, flags: [...unit.flags, ...use] }));
}

/** Compiles what has changed, and returns the objects in the order in which to link them. */
async function compileAll(units: Unit[], toolchain: Toolchain): Promise<string[]> {
  if (toolchain.isGcc) await ensurePrograms("g++", "gcc");
  // The linker keeps the first copy of an inline function, and that copy must run on every processor.
  const usesAvx2 = (unit: Unit) => Number(unit.flags.includes("-mavx2"));
  const queue = units.toSorted((a, b) => usesAvx2(a) - usesAvx2(b));
  const objects: string[] = [];
  let next = 0;
  const work = async () => {
    while (next < queue.length) {
      const index = next++;
      objects[index] = await compile(queue[index], toolchain);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return objects;
}

/** Compiles what has changed and links `output`. */
export async function buildBinary(
  output: string,
  units: Unit[],
  linkFlags: string[],
  toolchain = HOST_GCC,
): Promise<string> {
  const objects = await compileAll(units, toolchain);
  const args = [...objects, ...linkFlags];
  const recipeFile = join(buildDir, "objects", `${digest([output])}.link`);
  writeIfChanged(recipeFile, [...toolchain.linker.args, ...args].join("\n"));
  if (isStale(output, [...objects, recipeFile])) {
    progress(`Linking ${relative(root, output)}`);
    await produce(output, toolchain.linker, args);
  }
  return output;
}
