import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../paths.ts";
import { writeIfChanged } from "./compiler.ts";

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

/** Writes the C++ that defines a function for each file, as extension/bridge/embedded.h declares them. */
export function writeEmbedding(folder: string, files: Record<string, string>): string {
  const definitions = Object.entries(files).map(([name, file]) => {
    const assembly = [
      ".pushsection .rodata",
      ".balign 16",
      `${name}_begin: .incbin ${JSON.stringify(file)}`,
      `${name}_end: .byte 0`,
      ".popsection",
    ];
    return [
      `asm(${JSON.stringify(assembly.join("\n"))});`,
      `extern "C" __attribute__((visibility("hidden"))) const char ${name}_begin[], ${name}_end[];`,
      `std::string_view ${name}() { return {${name}_begin, ${name}_end}; }`,
    ].join("\n");
  });
  const source = join(folder, "embedded.cpp");
  const lines = ["#include <string_view>", "namespace earshot::bridge::embedded {", ...definitions, "}", ""];
  writeIfChanged(source, lines.join("\n"));
  return source;
}
