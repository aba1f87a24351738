import { UserError } from "../../../support/user-error.ts";
import { LIMITS } from "../limits.ts";

/** What a mesh file holds. */
export class Triangles {
  /** xyz of three corners each, by the name of their material; "" where they have none. */
  readonly byMaterial = new Map<string, number[]>();
  private count = 0;

  constructor(private readonly file: string) {}

  refuse(cause: string, line?: number): never {
    throw new UserError(`cannot read ${this.file}${line === undefined ? "" : `:${line}`}: ${cause}.`);
  }

  add(material: string, corners: number[], line?: number): void {
    if (++this.count > LIMITS.triangles) this.refuse(`it has over ${LIMITS.triangles} triangles, which is the limit`);
    if (!corners.every((value) => Math.abs(value) <= LIMITS.metres))
      this.refuse(`a face has a corner that is not a number, or lies beyond ${LIMITS.metres} m`, line);
    const all = this.byMaterial.get(material) ?? [];
    all.push(...corners);
    this.byMaterial.set(material, all);
  }

  whole(): Map<string, number[]> {
    return this.count > 0 ? this.byMaterial : this.refuse("it has no faces");
  }
}
