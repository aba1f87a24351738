import { native } from "./native.ts";

const call = native.method("class_call_static");

export function callStatic(className: string, method: string, ...values: unknown[]): unknown {
  return call.call(native.singleton("ClassDB"), className, method, ...values);
}
