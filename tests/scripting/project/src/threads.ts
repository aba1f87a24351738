import { type Dictionary, type Node, OS, type PackedScene, ResourceLoader, Thread, WorkerThreadPool } from "godot";
import { Door } from "./door.ts";
import { report } from "./report.ts";

const isOnMainThread = () => OS.get_thread_caller_id() === OS.get_main_thread_id();

function speedOfNewDoor(): number {
  const door = new Door();
  const { speed } = door;
  door.free();
  return speed;
}

/** Each level waits a little, so that the threads' calls end in any order. Its stack must name its own frames. */
function stackAt(depth: number, worker: number): string {
  OS.delay_usec(((worker * 7 + depth * 3) % 5) * 500);
  return depth === 0 ? String(new Error().stack) : `${stackAt(depth - 1, worker)}`;
}

export async function useThreads(main: Node): Promise<void> {
  const partner = main.get_node("Partner") as Node & Dictionary;
  const expected = speedOfNewDoor();
  report("inMethod", partner.on_thread(speedOfNewDoor) === expected);
  partner.threaded = speedOfNewDoor;
  report("inAccessors", partner.threaded === expected);

  ResourceLoader.load_threaded_request("res://furnished.tscn");
  while (ResourceLoader.load_threaded_get_status("res://furnished.tscn") === ResourceLoader.THREAD_LOAD_IN_PROGRESS);
  report("polled", (ResourceLoader.load_threaded_get("res://furnished.tscn") as PackedScene).can_instantiate());

  const resumed = Promise.resolve().then(isOnMainThread);
  const threads = [1, 2, 3].map((worker) => {
    const thread = new Thread();
    thread.start(() => stackAt(worker + 2, worker).split("at stackAt").length - 1);
    return thread;
  });
  stackAt(6, 0);
  report(
    "frames",
    threads.map((thread) => thread.wait_to_finish()),
  );

  const speeds: number[] = [];
  const task = WorkerThreadPool.add_group_task(() => speeds.push(speedOfNewDoor()), 200);
  while (!WorkerThreadPool.is_group_task_completed(task)) speedOfNewDoor();
  WorkerThreadPool.wait_for_group_task_completion(task);
  report("made", speeds.filter((speed) => speed === expected).length);
  report("resumedOnMainThread", await resumed);
}
