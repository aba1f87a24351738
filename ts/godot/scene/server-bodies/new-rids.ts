// Tells whether anything has been made on one of Godot's servers. None of them signals a new body, but they all number
// their objects from one counter.
import { Expression } from "../../../bindings/generated/godot.ts";

export class NewRids {
  private readonly allocation = Expression.make();
  private last = 0;

  constructor() {
    this.allocation.parse("rid_allocate_id()");
  }

  /** Since the last call. */
  haveBeenMade(): boolean {
    const before = this.last;
    this.last = Number(this.allocation.execute());
    return this.last !== before + 1;
  }
}
