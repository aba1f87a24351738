// Writes the numbers of ts/shared/constants.ts as C++ and as GLSL.
import * as constants from "../../ts/shared/constants.ts";

type Constant = number | readonly number[];

/** JavaScript cannot tell 20 from 20.0. So a number is real where it has a fraction, or its name ends in a unit. */
function isReal(name: string, value: Constant): boolean {
  return /(metres|seconds|hz|rate)$/i.test(name) || ![value].flat().every(Number.isInteger);
}

/** Sorted, since loaders list a module's exports in different orders and a change to a header rebuilds everything. */
export function exportsOf<Value>(module: Record<string, Value>): [string, Value][] {
  return Object.entries(module).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** `MAX_ORDER` becomes `kMaxOrder`. */
function cppName(name: string): string {
  return `k${name.toLowerCase().replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase())}`;
}

export function constantsHeader(): string {
  const lines = exportsOf<Constant>(constants).map(([name, value]) => {
    const head = `inline constexpr ${isReal(name, value) ? "double" : "int"} ${cppName(name)}`;
    return typeof value === "number" ? `${head} = ${value};` : `${head}[] = {${value.join(", ")}};`;
  });
  const header = ["// Generated from ts/shared/constants.ts.", "#pragma once", "namespace earshot {"];
  return [...header, ...lines, "}", ""].join("\n");
}

export function constantsInGlsl(): string {
  const lines = exportsOf<Constant>(constants).map(([name, value]) => {
    const values = [value].flat();
    const type = isReal(name, value) ? "float" : values.some((each) => each < 0) ? "int" : "uint";
    const literals = values.map((each) => `${type}(${each})`).join(", ");
    return typeof value === "number"
      ? `const ${type} ${name} = ${literals};`
      : `const ${type} ${name}[] = ${type}[](${literals});`;
  });
  return lines.join("\n");
}
