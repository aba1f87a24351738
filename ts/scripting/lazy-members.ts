// Helpers for members that are looked up in Godot at their first use.

/** A prototype that is asked for each name that the objects below it lack. */
export function fallback(
  get: (name: string, receiver: object) => unknown,
  set?: (name: string, value: unknown, receiver: object) => boolean,
): object {
  return new Proxy(
    {},
    {
      get: (plain, name, receiver) =>
        typeof name === "symbol" || name in plain ? Reflect.get(plain, name, receiver) : get(name, receiver),
      set: (plain, name, value, receiver) =>
        (typeof name === "string" && set?.(name, value, receiver)) || Reflect.set(plain, name, value, receiver),
    },
  );
}

/** So that the fallback is not asked again. */
export function remember<Value>(owner: object, name: string, value: Value): Value {
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  return value;
}

/** The first of an object and its prototypes that `known` has. */
export function nearest<Entry>(known: Map<object, Entry>, start: object): Entry | undefined {
  for (let link: object | null = start; link; link = Object.getPrototypeOf(link))
    if (known.has(link)) return known.get(link);
  return undefined;
}
