import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectDisplay, onOwnGpu } from "../../tools/demo/desktop.ts";
import { scratchFolder } from "../analysis/support.ts";

const folder = scratchFolder();

test("with no display, the error names the cause and the tour", () => {
  expect(() => expectDisplay({}, "linux")).toThrow(/DISPLAY.*npm run tour/);
  expect(() => expectDisplay({ WAYLAND_DISPLAY: "wayland-0" }, "linux")).not.toThrow();
  expect(() => expectDisplay({}, "darwin")).not.toThrow();
});

test("the fetched Godot is offered its own Mesa's drivers and the system's others, and a user's is left alone", () => {
  const [fetched, system] = [join(folder, "fetched"), join(folder, "system")];
  const offered = [join(fetched, "lvp_icd.json"), join(fetched, "radeon_icd.json"), join(system, "nvidia_icd.json")];
  for (const path of [fetched, system]) mkdirSync(path);
  for (const file of [...offered, join(system, "radeon_icd.x86_64.json")]) writeFileSync(file, "{}");

  const godot = { program: "ld.so", args: ["--library-path", "/own", "godot"], env: { VK_DRIVER_FILES: offered[0] } };
  const { args, env } = onOwnGpu(godot, {}, [system, join(folder, "absent")]);
  expect(env.VK_DRIVER_FILES.split(":")).toEqual(offered);
  expect(args).toEqual(["--library-path", expect.stringMatching(/^\/own:\/usr\/lib/), "godot"]);
  expect(onOwnGpu(godot, { VK_DRIVER_FILES: "chosen.json" }).env.VK_DRIVER_FILES).toBe("chosen.json");
  const installed = { program: "godot", args: [], env: {} };
  expect(onOwnGpu(installed)).toBe(installed);
});
