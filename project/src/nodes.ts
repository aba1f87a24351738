import { Color, type Node, Vector3 } from "godot";

export type Xyz = readonly [x: number, y: number, z: number];

export const vector = ([x, y, z]: Xyz) => new Vector3(x, y, z);
export const color = (hex: string) => Color.html(hex);

/** Sets an object's properties in one expression. */
export function make<Made extends object>(made: Made, properties: Partial<Made>): Made {
  return Object.assign(made, properties);
}

export function add<Child extends Node>(parent: Node, child: Child, properties: Partial<Child> = {}): Child {
  parent.add_child(make(child, properties));
  return child;
}

/** For resources that are shared, and that cannot be made before Godot has started. */
export function cached<Key, Value>(create: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, create(key));
    return values.get(key) as Value;
  };
}
