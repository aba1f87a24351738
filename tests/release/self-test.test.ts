// `npm run package` runs the self-test for each platform. Here it runs with this machine's compiler, so that it cannot rot.
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADDON_LIBRARY, buildAddon, buildTarget } from "../../support/build/cmake.ts";
import { buildDir } from "../../support/paths.ts";
import { run } from "../../support/process.ts";

await buildAddon();
const program = await buildTarget("self-test");

test("the self-test passes, on a stack as small as macOS gives a thread", async () => {
  const { status, output } = await run("sh", ["-c", 'ulimit -s 512 && exec "$@"', "sh", program, ADDON_LIBRARY]);
  expect(output).toMatch(/^19 passed, 0 failed/m);
  expect(status).toBe(0);
});

test("the self-test fails where a check does", async () => {
  const { status, output } = await run(program, [join(buildDir, "absent.so")]);
  expect(output).toMatch(/^FAILED +the library loads.*cannot load the library.*18 passed, 1 failed/ms);
  expect(status).toBe(1);
});
