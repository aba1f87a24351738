import { Earshot, Node, OS, register } from "godot";
import { report } from "./report.ts";

const hoard: unknown[] = [];
const recurse = (): number => recurse() + 1;

const descend = (levels: number): number => (levels > 0 ? descend(levels - 1) + 1 : 0);

type Runaways = Record<string, () => unknown>;

const IN_TIME: Runaways = {
  loop() {
    for (;;) {
      try {
        for (;;);
      } catch {}
    }
  },
  slowCalls() {
    for (;;) OS.delay_msec(20);
  },
  pattern: () => /(a+)+$/.test(`${"a".repeat(60)}b`),
  async promises() {
    for (;;) await 0;
  },
  // One slow call to Godot, such as a load, is no runaway.
  oneSlowCall: () => OS.delay_msec(1500),
};

const IN_MEMORY: Runaways = {
  recurse,
  oneLargeArray: () => hoard.push(new Uint8Array(64 << 20)),
  manyObjects() {
    for (;;) hoard.push({ inner: [hoard.length], text: `${hoard.length}` });
  },
  manyArrays() {
    for (;;) hoard.push(new Uint8Array(4096));
  },
  deepEnough: () => descend(1000),
};

class Runaway extends Node {
  calls = 0;
  finished = 0;
  override _process(): void {
    this.calls++;
    ({ ...IN_TIME, ...IN_MEMORY })[this.name]();
    this.finished++;
    this.set_process(false);
  }
}
register(Runaway);

async function tryEach(main: Node, runaways: Runaways): Promise<void> {
  await main.get_tree().process_frame;
  for (const name of Object.keys(runaways)) {
    const runaway = new Runaway();
    runaway.name = name;
    console.log(`TRYING ${name}`);
    const timer = main.get_tree().process_frame;
    main.add_child(runaway);
    for (let frame = 0; frame < 3; frame++) {
      await timer;
      hoard.length = 0;
    }
    report(name, [runaway.calls, runaway.finished]);
    runaway.free();
  }
}

export const useTime = (main: Node) => tryEach(main, IN_TIME);

export async function useMemory(main: Node): Promise<void> {
  await tryEach(main, IN_MEMORY);
  hoard.push(new Uint8Array(11 << 20));
  for (let frame = 0; frame < 100; frame++) {
    const cycle: unknown[] = [new Uint8Array(1 << 18)];
    cycle.push(cycle);
    await main.get_tree().process_frame;
  }
  // Garbage in cycles must not have filled what is left.
  report("addon", Earshot.get_material_presets().includes("wood"));
}
