import { callable, Earshot, float, is_instance_valid, Node3D, register, type Signal, typed_array } from "godot";

class Guard extends Node3D {
  hearing_db = -40;
  declare alarmed: Signal<[answer: unknown]>;

  listen(gain: number) {
    const answer = () => [this.hearing_db + gain, float(2), typed_array("int", [1]), Earshot.default_material];
    if (is_instance_valid(this)) this.get_tree().process_frame.connect(callable(this, () => this.alarmed.emit(answer())));
  }
}

register(Guard, {
  properties: { hearing_db: { type: "float", range: "-80,0" } },
  methods: { listen: { parameters: [{ name: "gain", type: "float" }] } },
  signals: { alarmed: { parameters: [{ name: "answer", type: "Array" }] } },
});
