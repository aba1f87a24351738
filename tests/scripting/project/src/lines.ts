// runtime.test.ts finds the line of each fault by its words.
import { Node, register, Vector3 } from "godot";

class Jammed extends Error {}
class JammedShut extends Jammed {}

const loop: Record<string, unknown> = {};
loop.self = loop;

const FAULTS: ((node: Node) => unknown)[] = [
  () => {
    throw "a text";
  },
  async () => {
    await 0;
    throw "a later text";
  },
  () => {
    Promise.reject("a rejection");
  },
  () => {
    throw new Jammed("of its own class");
  },
  () => {
    throw new JammedShut("of a subclass");
  },
  (node) => {
    node.renamed.connect(() => loop);
    node.call_deferred("set_name", "Renamed");
  },
  (node) => node.call_deferred("destination"),
  (node) => node.call_deferred("get_aim"),
];

class Culprit extends Node {
  aim: unknown = Vector3.ZERO;
  commit(index: number): void {
    FAULTS[index](this);
  }
  destination() {
    return "here";
  }
}
register(Culprit, {
  properties: { aim: { type: "Vector3" } },
  methods: { commit: { parameters: [{ name: "index", type: "int" }] }, destination: { result: "Vector3" } },
});

export async function useLines(main: Node): Promise<void> {
  const culprit = new Culprit();
  culprit.aim = "there";
  main.add_child(culprit);
  for (const index of FAULTS.keys()) {
    culprit.call_deferred("commit", index);
    for (let frame = 0; frame < 2; frame++) await main.get_tree().process_frame;
  }
}
