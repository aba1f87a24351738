import { expect, test } from "vitest";
import { root } from "../../support/paths.ts";
import { run } from "../../support/process.ts";

test("the example digs its cave under Node, and each opening lets more through", async () => {
  const { status, stdout } = await run(process.execPath, ["tools/run.mjs", "examples/cave.ts"], { cwd: root });
  expect(status).toBe(0);
  const midDb = (row: string) => Number(new RegExp(`${row} +│ '\\S+ (\\S+)`).exec(stdout)?.[1]);
  const [shut, doorway, dug] = ["chamber, in the cavern", "off the line", "dug through"].map(midDb);
  expect(shut).toBeLessThan(-70);
  expect(doorway).toBeGreaterThan(shut + 30);
  expect(dug).toBe(Math.round(-20 * Math.log10(9)));
});
