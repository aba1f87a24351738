// Errors that arise when none of the game's code is on the stack. Each is given the stack of the code that caused it.

/** The game's own member, for each function that Godot calls in its place. */
const members = new WeakMap<object, { name: string; stack: string }>();

/** Of one frame: where the function is defined. */
export function stackOf(run: object): string {
  const { fileName, lineNumber, columnNumber } = run as Record<string, unknown>;
  return `    at ${fileName}:${lineNumber}:${columnNumber}`;
}

export function faultAt(stack: string, message: string): TypeError {
  return Object.assign(new TypeError(message), { stack });
}

export function noteMember(run: object, name: string, stack: string): void {
  members.set(run, { name, stack });
}

export function refuseResult(run: object, reason: string): never {
  const { name, stack } = members.get(run) ?? { name: "a function", stack: stackOf(run) };
  throw faultAt(stack, `Godot cannot take what ${name} returned: ${reason}`);
}
