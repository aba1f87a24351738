// What a game's runtime and its typings have to agree on.

/** JavaScript has no operators for objects, so each is a method. */
export const OPERATORS = [
  { method: "add", sign: "+", constant: "OP_ADD" },
  { method: "sub", sign: "-", constant: "OP_SUBTRACT" },
  { method: "mul", sign: "*", constant: "OP_MULTIPLY" },
  { method: "div", sign: "/", constant: "OP_DIVIDE" },
  { method: "mod", sign: "%", constant: "OP_MODULE" },
  { method: "neg", sign: "unary-", constant: "OP_NEGATE" },
  { method: "equals", sign: "==", constant: "OP_EQUAL" },
] as const;

/** The arrays that have `from_floats`, with the method of PackedByteArray that makes each. */
export const FLOAT_ARRAYS: Record<string, string> = {
  PackedVector2Array: "to_vector2_array",
  PackedVector3Array: "to_vector3_array",
  PackedVector4Array: "to_vector4_array",
  PackedColorArray: "to_color_array",
};

/** Godot's types that a game sees as JavaScript's own. */
export const PLAIN_TYPES: Record<string, string> = {
  Nil: "null",
  bool: "boolean",
  int: "number",
  float: "number",
  String: "string",
  StringName: "string",
  NodePath: "string",
  Array: "any[]",
  Dictionary: "Dictionary",
  PackedByteArray: "Uint8Array",
  PackedInt32Array: "Int32Array",
  PackedFloat32Array: "Float32Array",
  PackedFloat64Array: "Float64Array",
  PackedStringArray: "string[]",
};
