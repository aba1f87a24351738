// A small incremental C and C++ build, on the compiler's own dependency files.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { buildDir, root } from "../paths.ts";
import { progress, runChecked } from "../process.ts";
import { ensureLibraries } from "../setup/libraries.ts";
import { ensurePrograms } from "../setup/system-packages.ts";

export const generatedDir = join(buildDir, "generated");

const COMMON_FLAGS = ["-O2", "-fPIC", "-fvisibility=hidden", "-pthread", "-ffunction-sections", "-fdata-sections"];
const CXX_FLAGS = ["-std=c++20", "-fno-math-errno", "-Wall", "-Wextra", "-Wshadow"];

/** A `*.simd.cpp` file is compiled once for each of these. */
const INSTRUCTION_SETS: Record<string, string[]> =
  process.arch === "x64" ? { baseline: [], avx2: ["-mavx2", "-mfma"] } : { baseline: [] };

export interface Unit {
  source: string;
  flags: string[];
  objectDir?: string;
  /** Inputs that the compiler does not report. */
  alsoReads?: string[];
}

/** Leaves an unchanged file's time alone, so that nothing is rebuilt for it. */
export function writeIfChanged(file: string, content: string | Uint8Array): void {
  if (existsSync(file) && readFileSync(file).equals(Buffer.from(content))) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

export function isStale(output: string, inputs: string[]): boolean {
  const built = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  return inputs.some((input) => (statSync(input, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > built);
}

/** The C++ files of folders, or single files, given relative to the repository. */
export async function cxxUnits(paths: string[], extraFlags: string[] = []): Promise<Unit[]> {
  const { includeDir, fftIncludeDir } = await ensureLibraries();
  // KISS FFT multiplies with std::complex, which would otherwise check each product for NaN.
  const fftFlags = ["-O3", "-fcx-limited-range", "-isystem", fftIncludeDir];
  const flags = [...CXX_FLAGS, `-I${join(root, "extension")}`, `-I${generatedDir}`, "-isystem", includeDir];
  return paths
    .flatMap((path) => (path.endsWith(".cpp") ? [path] : readdirSync(join(root, path)).map((name) => join(path, name))))
    .filter((path) => path.endsWith(".cpp"))
    .flatMap((path) => {
      const variants = path.endsWith(".simd.cpp")
        ? Object.entries(INSTRUCTION_SETS).map(([name, options]) => [...options, "-O3", `-DEARSHOT_ISA=${name}`])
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

async function produce(output: string, compiler: string, args: string[]): Promise<void> {
  mkdirSync(dirname(output), { recursive: true });
  // Renamed into place: a running Godot keeps the library it loaded, and a killed build leaves no stump.
  const partial = `${output}.${process.pid}.partial`;
  await runChecked(compiler, [...args, "-o", partial]);
  renameSync(partial, output);
}

async function compile(unit: Unit): Promise<string> {
  const name = `${basename(unit.source)}-${digest([unit.source, ...COMMON_FLAGS, ...unit.flags])}`;
  const object = join(unit.objectDir ?? join(buildDir, "objects"), `${name}.o`);
  const dependencyFile = `${object}.d`;
  if (isStale(object, [unit.source, ...listedDependencies(dependencyFile), ...(unit.alsoReads ?? [])])) {
    progress(`Compiling ${unit.source.startsWith(root) ? relative(root, unit.source) : basename(unit.source)}`);
    const isOurs = !unit.source.endsWith(".c");
    const strictness = isOurs && process.env.EARSHOT_WERROR !== "0" ? ["-Werror"] : [];
    const flags = [...COMMON_FLAGS, ...unit.flags, ...strictness, "-MMD", "-MF", dependencyFile];
    await produce(object, isOurs ? "g++" : "gcc", [...flags, "-c", unit.source]);
  }
  return object;
}

/** Has units that share their flags read `header`, parsed once. It should hold only headers that never change. */
export async function withPrecompiled(header: string, units: Unit[]): Promise<Unit[]> {
  await ensurePrograms("g++");
  const flags = [...COMMON_FLAGS, ...units[0].flags];
  const file = join(buildDir, "objects", `common-${digest([header, ...flags])}.h`);
  writeIfChanged(file, header);
  if (isStale(`${file}.gch`, [file])) await produce(`${file}.gch`, "g++", [...flags, "-x", "c++-header", file]);
  return units.map((unit) => ({ ...unit, flags: [...unit.flags, "-include", file] }));
}

/** Compiles what has changed and links `output`. */
export async function buildBinary(output: string, units: Unit[], linkFlags: string[]): Promise<string> {
  await ensurePrograms("g++", "gcc");
  // The linker keeps the first copy of an inline function, and that copy must run on every processor.
  const usesAvx2 = (unit: Unit) => Number(unit.flags.includes("-mavx2"));
  const queue = units.toSorted((a, b) => usesAvx2(a) - usesAvx2(b));
  const objects: string[] = [];
  let next = 0;
  const work = async () => {
    while (next < queue.length) {
      const index = next++;
      objects[index] = await compile(queue[index]);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));

  const args = [...objects, "-pthread", "-Wl,--gc-sections", ...linkFlags];
  const recipeFile = join(buildDir, "objects", `${digest([output])}.link`);
  writeIfChanged(recipeFile, args.join("\n"));
  if (isStale(output, [...objects, recipeFile])) {
    progress(`Linking ${relative(root, output)}`);
    await produce(output, "g++", args);
  }
  return output;
}
