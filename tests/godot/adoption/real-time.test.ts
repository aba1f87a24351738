import { createServer } from "node:net";
import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { expectNearZero, type Outcome, runScript, type Setup } from "../godot.ts";

beforeAll(buildAddon);

async function reportsOf(script: string, setup?: Setup): Promise<Outcome["reports"]> {
  const { reports, complaints, log, status } = await runScript(script, setup);
  expect(complaints, log).toEqual([]);
  expect(status).toBe(0);
  return reports;
}

describe("in a slow frame", () => {
  let reports: Outcome["reports"];
  beforeAll(async () => {
    reports = await reportsOf("adoption/slow_frames");
  });

  test("no play is heard as stock through a sealed room, wherever in the frame it is made", () => {
    const { "as stock": stockDb, ...adopted } = reports.escapes as Record<string, number>;
    expect(stockDb).toBeGreaterThan(-30);
    expect(Object.keys(adopted)).toHaveLength(9);
    for (const [way, peakDb] of Object.entries(adopted)) expect.soft(peakDb, way).toBeLessThan(stockDb - 60);
    expect(reports.children).toEqual([0, 0]);
  });

  test("no change to the buses takes a far player's attenuation away, or leaves it silent", () => {
    const { before, ...peaks } = reports.layouts as Record<string, number>;
    expect(Object.keys(peaks)).toHaveLength(8);
    for (const [edit, peakDb] of Object.entries(peaks)) expectNearZero(edit, peakDb - before, 4);
  });

  test("a saved layout does not send a player that is out of range through another's voice", () => {
    expect(reports.snapshot).toBeLessThan(-80);
  });

  test("a sound on a new bus has its attack", () => {
    const [onMaster, onNew] = reports["new-bus"];
    expectNearZero("dB", onNew - onMaster, 1);
  });
});

describe("in a crowd", () => {
  let reports: Outcome["reports"];
  beforeAll(async () => {
    reports = await reportsOf("adoption/crowds");
  });

  test.for(["earshot", "adopted"])("%s one-shots form no queue, and all finish", (kind) => {
    expect(reports[`${kind}/flood`].finished).toBe(1000);
    // Ten are played in each step, and none waits for more than one.
    expect(reports[`${kind}/flood`].most_waiting).toBeLessThanOrEqual(20);
  });

  test("all of 1,500 adopted players can be paused one step after their play, and go on again", () => {
    const { paused, voices, resumed } = reports["paused-in-a-burst"];
    expect([paused, voices]).toEqual([1500, 0]);
    expect(resumed).toBeGreaterThan(-25);
  });

  test.for(["earshot", "adopted"])("the nearest of 5,000 %s loops starts at once, and all can be freed", (kind) => {
    const { voices, peak, buses } = reports[`${kind}/thousands`];
    expect(voices).toBeGreaterThan(0);
    expect(peak).toBeGreaterThan(-25);
    expect(buses).toBeLessThan(100);
    expect(reports[`${kind}/left`]).toMatchObject({ resting: 0, waiting: 0, sounding: { other: 0 } });
  });
});

test.for([1, 2])("thousands of players and their levels do as stock twins do (seed %i)", async (seed) => {
  const reports = await reportsOf("adoption/twins", { userArgs: [`${seed}`, process.env.EARSHOT_TWIN_ROUNDS ?? "30"] });
  console.info(JSON.stringify([reports.totals, reports.most_buses]));
  expect(reports.differences).toEqual([]);
  expect(reports.totals.players).toBeGreaterThanOrEqual(3600);
  expect(reports.totals.finished).toBeGreaterThan(200);
  expect(reports.left).toMatchObject({ voices: 0, resting: 0, waiting: 0 });
});

/** A message of Godot's debugger: its length, then an array of a name, a thread and arguments. */
function suspendMessage(isSuspended: boolean): Buffer {
  const [BOOL, INT, STRING, ARRAY, MAIN_THREAD] = [1, 2, 4, 28, 1];
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const name = "scene:suspend_changed";
  const body = Buffer.concat([
    words(ARRAY, 3, STRING, name.length),
    Buffer.from(name.padEnd(4 * Math.ceil(name.length / 4), "\0")),
    words(INT, MAIN_THREAD, ARRAY, 1, BOOL, Number(isSuspended)),
  ]);
  return Buffer.concat([words(body.length), body]);
}

test("the editor's Suspend holds every sound", async () => {
  let isSuspended = false;
  const editor = createServer((socket) => {
    socket.on("error", () => socket.destroy());
    socket.on("data", (data) => {
      if (!data.includes("toggle_suspend")) return;
      isSuspended = !isSuspended;
      socket.write(suspendMessage(isSuspended));
    });
  });
  await new Promise<void>((resolve) => editor.listen(0, "127.0.0.1", resolve));
  try {
    const { port } = editor.address() as { port: number };
    const reports = await reportsOf("adoption/suspend", { args: ["--remote-debug", `tcp://127.0.0.1:${port}`] });
    expect(reports.suspended).toBeLessThan(-100);
    expect(reports.moved).toEqual([0, 0]);
    expect(reports.resumed).toBeGreaterThan(-25);
  } finally {
    editor.close();
  }
});
