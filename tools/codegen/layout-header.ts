import { join } from "node:path";
import { writeIfChanged } from "../../support/write-if-changed.ts";
import * as gpuLayouts from "../../ts/shared/gpu-layouts.ts";
import * as layouts from "../../ts/shared/layouts.ts";
import { constantsHeader, exportsOf } from "./constants.ts";
import { surroundHeader } from "./surround-decoders.ts";

function constant(name: string, value: number): string {
  return `inline constexpr ${Number.isInteger(value) ? "int" : "double"} ${name} = ${value};`;
}

/** The GPU's layouts for GLSL, as `GpuSegment_origin`. */
export function layoutsInGlsl(): string {
  const lines = exportsOf<object>(gpuLayouts).flatMap(([name, fields]) =>
    Object.entries(fields).map(([field, value]) => `const uint ${name}_${field} = ${value}u;`),
  );
  return [`const uint LAYOUT_VERSION = ${layouts.LAYOUT_VERSION}u;`, ...lines].join("\n");
}

/** Writes `layouts.h` and `constants.h` from their namesakes in ts/shared, and the table of the surround decoders. */
export default function generateLayoutHeader(generatedDir: string): void {
  writeIfChanged(join(generatedDir, "surround_gains.h"), surroundHeader());
  writeIfChanged(join(generatedDir, "constants.h"), constantsHeader());
  const lines = exportsOf<number | object>(layouts).flatMap(([name, value]) =>
    typeof value === "number"
      ? [constant(name, value)]
      : [`namespace ${name} {`, ...Object.entries(value).map(([field, offset]) => constant(field, offset)), "}"],
  );
  const header = ["// Generated from ts/shared/layouts.ts.", "#pragma once", "namespace earshot::layout {"];
  writeIfChanged(join(generatedDir, "layouts.h"), [...header, ...lines, "}", ""].join("\n"));
}
