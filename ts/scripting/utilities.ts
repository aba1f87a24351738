// GDScript's global functions, and `console`.
import { askClassDb, methodNamed } from "../bindings/class-db.ts";

/** An Expression reaches them all by name, where the C interface wants a hash and raw pointers for each. */
export function utilityNamed(name: string): (...values: unknown[]) => unknown {
  const byCount: object[] = [];
  const parse = (count: number) => {
    const inputs = Array.from({ length: count }, (_, index) => `input${index}`);
    const expression = askClassDb("instantiate", "Expression") as object;
    if (methodNamed("parse").call(expression, `${name}(${inputs.join()})`, inputs) !== 0)
      throw new TypeError(`${name}() does not take ${count} arguments`);
    return expression;
  };
  return (...values) => {
    byCount[values.length] ??= parse(values.length);
    const expression = byCount[values.length];
    const result = methodNamed("execute").call(expression, values, null, false);
    if (methodNamed("has_execute_failed").call(expression))
      throw new TypeError(`${name}(): ${methodNamed("get_error_text").call(expression)}`);
    return result;
  };
}

function textOf(value: unknown): string {
  const isData = Array.isArray(value) || (value && Object.getPrototypeOf(value) === Object.prototype);
  try {
    return isData ? JSON.stringify(value) : String(value);
  } catch {
    return String(value);
  }
}

function logger(name: string): (...values: unknown[]) => void {
  const write = utilityNamed(name);
  return (...values) => void write(values.map(textOf).join(" "));
}

export const gameConsole = {
  log: logger("print"),
  info: logger("print"),
  debug: logger("print_verbose"),
  warn: logger("push_warning"),
  error: logger("push_error"),
};
