// Calls a static method of one of Godot's classes.
import { askClassDb } from "./class-db.ts";

export function callStatic(className: string, method: string, ...values: unknown[]): unknown {
  return askClassDb("class_call_static", className, method, ...values);
}
