import { EarshotPlayer3D, Node, Node3D, Resource, ResourceLoader, register } from "godot";
import { report, thrownBy } from "./report.ts";

class Thrower extends Node {
  override _process(): void {
    throw new RangeError("thrown in every frame");
  }
  override async _ready() {
    await this.get_tree().process_frame;
    throw new Error("thrown after an await");
  }
}
register(Thrower);

class Deaf extends Node {
  override _input = () => {};
}
register(Deaf);

// biome-ignore lint/suspicious/noExplicitAny: it breaks the typings on purpose.
const refusalOf = (Class: any, declaration?: any) => thrownBy(() => register(Class, declaration));
const refusals = [
  refusalOf(class Plain {}),
  refusalOf(class Item extends Resource {}),
  refusalOf(class Gun extends EarshotPlayer3D {}),
  refusalOf(class Timer extends Node {}),
  refusalOf(class Lamp extends Node3D {}, { properties: { glow: { type: "flaot" } } }),
  refusalOf(class Lamp extends Node3D {}, { properties: { position: { type: "float" } } }),
  refusalOf(class Lamp extends Node3D {}, { methods: { light: {} } }),
  refusalOf(
    class Lamp extends Node3D {
      _get() {}
    },
  ),
  refusalOf(Thrower),
  thrownBy(() => new Node3D()),
  thrownBy(() => ResourceLoader.load("res://main.tscn")),
];

export async function useFaults(main: Node): Promise<void> {
  report("refusals", [
    ...refusals,
    thrownBy(() => new (class Stray extends Node {})()),
    refusalOf(class Late extends Node {}),
  ]);
  main.add_child(new Deaf());
  main.add_child(new Thrower());
  await Promise.reject(new Error("caught")).catch(() => {});
  for (let frame = 0; frame < 5; frame++) await main.get_tree().process_frame;
  const imported = await new Function('return import("qjs:std")')().then(
    () => true,
    () => false,
  );
  report("reach", { globals: Object.getOwnPropertyNames(globalThis), imported });
}

export async function useRefusedCalls(): Promise<void> {
  const node = new Node();
  const free = () => thrownBy(() => node.free());
  const refused = [thrownBy(() => node.call("nothing")), thrownBy(() => new Resource().free())];
  node.ready.connect(() => refused.push(free()));
  node.ready.emit();
  report("refused", [...refused, free(), free()]);
}
