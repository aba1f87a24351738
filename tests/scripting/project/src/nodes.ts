import { callable, type Dictionary, Node, PackedScene, ResourceLoader, WorkerThreadPool } from "godot";
import { Door, SlidingDoor } from "./door.ts";
import { report } from "./report.ts";

export async function useNodes(main: Node): Promise<void> {
  const door = main.get_node("Door") as SlidingDoor;
  const partner = main.get_node("Partner") as Node & Dictionary;
  report("loaded", [door instanceof SlidingDoor, door.speed, door.tint.g, door.partner === partner, door.label]);
  report("fromGdscript", partner.use_door());

  await main.get_tree().process_frame;
  const made = new Door("front");
  made.speed = 7;
  main.add_child(made);
  let calls = 0;
  main.get_tree().process_frame.connect(callable(made, () => calls++));
  for (let frame = 0; frame < 4; frame++) await main.get_tree().process_frame;
  made.twins = [new Door()];
  made.add_child(made.twins[0]);
  made.twins[0].owner = made;
  const scene = new PackedScene();
  scene.pack(made);
  const copy = scene.instantiate() as Door;
  report("made", [made.label, made.frames, made.notified.includes(Node.NOTIFICATION_READY), copy.speed, copy.label]);
  report("twin", copy.twins[0] === copy.get_child(0));
  copy.free();
  made.free();
  const before = calls;
  for (let frame = 0; frame < 2; frame++) await main.get_tree().process_frame;
  report("calls", [before, calls]);

  ResourceLoader.load_threaded_request("res://furnished.tscn");
  const loaded = ResourceLoader.load_threaded_get("res://furnished.tscn") as PackedScene;
  const built: Door[] = [];
  const task = WorkerThreadPool.add_group_task(() => built.push(loaded.instantiate() as Door), 8);
  WorkerThreadPool.wait_for_group_task_completion(task);
  report("threaded", [built.length, built[7].speed, built[7].get_meta("earshot_material").thickness]);
  for (const node of built) node.free();
}
