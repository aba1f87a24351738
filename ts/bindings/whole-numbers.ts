// Keeps NaN, infinity and fractions out of the members that Earshot declares as `int`.
import { VariantType } from "./generated/enums.ts";
import { warnOnce } from "./log.ts";
import { type ClassMembers, type MethodInfo, native } from "./native.ts";

/** Why a value is no usable integer. Godot casts NaN and infinity to one so large that it arrives as a bigint. */
export function faultOfInteger(value: number | bigint): string | undefined {
  if (typeof value === "bigint") return "NaN, infinite or too large";
  return Number.isSafeInteger(Math.trunc(value)) ? undefined : String(value);
}

function guarded(method: MethodInfo, nameOf: (parameter: string) => string): MethodInfo {
  const { run, parameters, result } = method;
  const places = [...parameters.keys()].filter((place) => parameters[place].type === VariantType.TYPE_INT);
  if (places.length === 0) return method;
  return {
    ...method,
    run(this: never, ...values: number[]) {
      for (const place of places) {
        const given = values[place];
        if (Number.isSafeInteger(given)) continue;
        const [name, fault] = [nameOf(parameters[place].name), faultOfInteger(given)];
        if (fault) {
          warnOnce(`${name} must be a whole number, and not ${fault}. Nothing is changed.`);
          return result && native.construct(result.type);
        }
        values[place] = Math.trunc(given);
        warnOnce(`${name} must be a whole number, and not ${given}. Using ${values[place]}.`, `${name} fraction`);
      }
      return run.apply(this, values as never[]);
    },
  };
}

export function withWholeNumbers(className: string, members: ClassMembers): ClassMembers {
  const setters = new Set(members.properties.map(({ setter }) => setter));
  const methods = members.methods.map((method) =>
    guarded(method, (name) =>
      setters.has(method.name) ? `${className}.${name}` : `${className}.${method.name}: ${name}`,
    ),
  );
  return { ...members, methods };
}
