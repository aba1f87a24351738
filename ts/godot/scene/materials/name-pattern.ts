// A pattern with `*` and `?`, matched against a whole name in any case.

const sourceOf = (part: string) => part.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("?", ".");

export class NamePattern {
  /**
   * What lies between the stars. One expression with a `.*` for each would try every way to share a name among them.
   */
  private readonly parts: RegExp[];

  constructor(pattern: string) {
    this.parts = pattern
      .split(/\*+/)
      .map((part, index, { length }) => `${index === 0 ? "^" : ""}${sourceOf(part)}${index === length - 1 ? "$" : ""}`)
      .map((source) => new RegExp(source, "gis"));
  }

  /** Each part takes its earliest place, which leaves the most for the rest. */
  matches(name: string): boolean {
    let from = 0;
    for (const part of this.parts) {
      part.lastIndex = from;
      if (!part.test(name)) return false;
      from = part.lastIndex;
    }
    return true;
  }
}
