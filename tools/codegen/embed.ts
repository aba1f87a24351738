import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { inputsOf } from "../../support/launch/bundled.mjs";
import { root } from "../../support/paths.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";

/** Bundles a TypeScript entry point for QuickJS. Its source map names files relative to the repository. */
export async function bundleScript(
  entry: string,
  folder: string,
  name: string,
): Promise<{ code: string; map: string; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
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
    metafile: true,
    write: false,
  });
  const files = { code: join(folder, `${name}.js`), map: join(folder, `${name}.js.map`) };
  for (const output of outputFiles)
    writeIfChanged(output.path.endsWith(".map") ? files.map : files.code, output.contents);
  return { ...files, inputs: inputsOf(metafile) };
}

const READ_ONLY_SECTIONS = { Linux: ".rodata", Windows: '.rdata,"dr"', Darwin: "__TEXT,__const" };

/** As CMake names it. */
export type System = keyof typeof READ_ONLY_SECTIONS;

/** Writes the C++ that defines a function for each file, as extension/godot/embedded.h declares them. */
export function writeEmbedding(source: string, files: Record<string, string>, system: System): void {
  const definitions = Object.entries(files).map(([name, file]) => {
    const bytes = readFileSync(file);
    const assembly = [
      `.section ${READ_ONLY_SECTIONS[system]}`,
      ".balign 16",
      `${name}_bytes: .incbin ${JSON.stringify(file)}`,
      ".byte 0",
      ".text",
    ];
    // The length is a number and no second label, since Mach-O's linker may move what follows any label.
    return [
      // The compiler does not report what `.incbin` reads, so the source must change with it.
      `// ${createHash("sha256").update(bytes).digest("hex")}`,
      `asm(${JSON.stringify(assembly.join("\n"))});`,
      `extern "C" __attribute__((visibility("hidden"))) const char ${name}_bytes[] asm("${name}_bytes");`,
      `std::string_view ${name}() { return {${name}_bytes, ${bytes.length}}; }`,
    ].join("\n");
  });
  const lines = ["#include <string_view>", "namespace earshot::bridge::embedded {", ...definitions, "}", ""];
  writeIfChanged(source, lines.join("\n"));
}
