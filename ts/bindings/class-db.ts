// Methods by name, and ClassDB, for the code that has to work before or without the bindings.
import { native } from "./native.ts";

const methods = new Map<string, ReturnType<typeof native.method>>();

/** One function for each name, whatever the class. */
export function methodNamed(name: string): ReturnType<typeof native.method> {
  const method = methods.get(name) ?? native.method(name);
  methods.set(name, method);
  return method;
}

export function askClassDb(method: string, ...values: unknown[]): unknown {
  return methodNamed(method).call(native.singleton("ClassDB"), ...values);
}
