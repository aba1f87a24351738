import { statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../../support/paths.ts";
import type { Unit } from "./compiler.ts";
import type { Toolchain } from "./toolchain.ts";
import { writeIfChanged } from "./write-if-changed.ts";

/** Bundles a TypeScript entry point for QuickJS. Its source map names files relative to the repository. */
export async function bundleScript(
  entry: string,
  folder: string,
  name: string,
): Promise<{ code: string; map: string }> {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: `${name}.js`,
    bundle: true,
    format: "iife",
    platform: "neutral",
    mainFields: ["module", "main"],
    target: "es2023",
    sourcemap: "external",
    sourcesContent: false,
    write: false,
  });
  const files = { code: join(folder, `${name}.js`), map: join(folder, `${name}.js.map`) };
  for (const output of outputFiles)
    writeIfChanged(output.path.endsWith(".map") ? files.map : files.code, output.contents);
  return files;
}

const READ_ONLY_SECTIONS = { elf: ".rodata", pe: '.rdata,"dr"', macho: "__TEXT,__const" };

/** Writes the C++ that defines a function for each file, as extension/bridge/embedded.h declares them. */
export function writeEmbedding(folder: string, files: Record<string, string>, { format }: Toolchain): Unit {
  const definitions = Object.entries(files).map(([name, file]) => {
    const assembly = [
      `.section ${READ_ONLY_SECTIONS[format]}`,
      ".balign 16",
      `${name}_bytes: .incbin ${JSON.stringify(file)}`,
      ".byte 0",
      ".text",
    ];
    // The length is a number and no second label, since Mach-O's linker may move what follows any label.
    return [
      `asm(${JSON.stringify(assembly.join("\n"))});`,
      `extern "C" __attribute__((visibility("hidden"))) const char ${name}_bytes[] asm("${name}_bytes");`,
      `std::string_view ${name}() { return {${name}_bytes, ${statSync(file).size}}; }`,
    ].join("\n");
  });
  const source = join(folder, `embedded-${format}.cpp`);
  const lines = ["#include <string_view>", "namespace earshot::bridge::embedded {", ...definitions, "}", ""];
  writeIfChanged(source, lines.join("\n"));
  return { source, flags: ["-std=c++20"], alsoReads: Object.values(files) };
}
