// The addon's main script with one more class, which goes wrong on purpose.
import "../../ts/godot/main.ts";
import { Node } from "../../ts/bindings/generated/godot.ts";
import { extend, registerClass } from "../../ts/bindings/script-class.ts";

class EarshotFaulty extends extend(Node) {
  frames = 0;

  echo(value: unknown): unknown {
    this.emit_signal("echoed", value);
    return value;
  }

  fail(): number {
    throw new RangeError("failed in a method");
  }

  recurse(): number {
    return 1 + this.recurse();
  }

  _process(): void {
    this.frames++;
    throw new Error(`failed in frame ${this.frames}`);
  }
}

registerClass(EarshotFaulty, {
  name: "EarshotFaulty",
  doc: "",
  properties: { frames: { type: "int", doc: "" } },
  methods: {
    echo: { parameters: [{ name: "value", type: "Variant" }], result: "Variant", doc: "" },
    fail: { result: "int", doc: "" },
    recurse: { result: "int", doc: "" },
  },
  overrides: { _process: { parameters: [{ name: "delta", type: "float" }] } },
  signals: { echoed: { parameters: [{ name: "value", type: "Variant" }], doc: "" } },
});
