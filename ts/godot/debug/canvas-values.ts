// Godot's 2D values, which the addon's scripts hold as opaque.

import { VariantType } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { Opaque } from "../../bindings/values.ts";

export interface Point {
  x: number;
  y: number;
}

export const vector2 = (x: number, y: number) => native.construct<Opaque<"Vector2">>(VariantType.TYPE_VECTOR2, x, y);

export function pointOf(value: Opaque<"Vector2">): Point {
  return { x: native.member(value, "x") as number, y: native.member(value, "y") as number };
}

/** From "#rrggbb" or "#rrggbbaa". */
export const colour = (hex: string) => native.typed<"Color">(hex, VariantType.TYPE_COLOR);

export function vector2Array(points: Point[]): Opaque<"PackedVector2Array"> {
  return native.typed(
    points.map(({ x, y }) => vector2(x, y)),
    VariantType.TYPE_PACKED_VECTOR2_ARRAY,
  );
}
