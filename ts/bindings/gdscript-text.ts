// Types and values as GDScript writes them, for the help and the manual.
import type { TypeName } from "./declaration.ts";

export function typeName(type: TypeName | undefined): string {
  if (typeof type !== "object") return type ?? "void";
  return "array" in type ? `${type.array}[]` : type.object;
}

export function literal(value: unknown): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (ArrayBuffer.isView(value)) {
    const kind = value.constructor.name === "Uint8Array" ? "ByteArray" : value.constructor.name;
    return `Packed${kind}(${(value as Float32Array).join(", ")})`;
  }
  const { x, y, z } = value as Record<string, number | undefined>;
  return x === undefined ? "{}" : `Vector3(${[x, y, z].map((part) => Number(part?.toPrecision(6))).join(", ")})`;
}
