// Godot's 2D values, which the addon's scripts hold as opaque.
import { native } from "../bridge/native.ts";
import { callStatic } from "../bridge/statics.ts";
import type { Opaque } from "../bridge/values.ts";
import { VariantType } from "../generated/godot.ts";

export interface Point {
  x: number;
  y: number;
}

export const vector2 = (x: number, y: number) =>
  callStatic("JSON", "to_native", { type: "Vector2", args: [x, y] }) as Opaque<"Vector2">;

export function pointOf(value: Opaque<"Vector2">): Point {
  const [x, y] = (callStatic("JSON", "from_native", value) as { args: number[] }).args;
  return { x, y };
}

/** From "#rrggbb" or "#rrggbbaa". */
export const colour = (hex: string) => native.typed<"Color">(hex, VariantType.TYPE_COLOR);

export function vector2Array(points: Point[]): Opaque<"PackedVector2Array"> {
  return native.typed(
    points.map(({ x, y }) => vector2(x, y)),
    VariantType.TYPE_PACKED_VECTOR2_ARRAY,
  );
}
