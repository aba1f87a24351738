// The addon's main script with one more class, which counts what the script's heap holds.
import "../../ts/godot/main.ts";
import { Node } from "../../ts/bindings/generated/godot.ts";
import { native } from "../../ts/bindings/native.ts";
import { extend, registerClass } from "../../ts/bindings/script-class.ts";

class EarshotHeap extends extend(Node) {
  allocations(): number {
    return native.countAllocations();
  }

  collect(): number {
    const before = native.countAllocations();
    native.collectGarbage();
    return before - native.countAllocations();
  }
}

registerClass(EarshotHeap, {
  name: "EarshotHeap",
  doc: "",
  methods: { allocations: { result: "int", doc: "" }, collect: { result: "int", doc: "" } },
});
