// `npm run validate`: `earshot compare` on the test range. It sets up and builds what it needs.

import { PROBED, RANGE, rangeFile } from "../analysis/scenario/test-scenes.ts";
import { compareCommand } from "../cli/commands/compare.ts";
import { runProgram } from "../cli/run.ts";

await runProgram(
  compareCommand({ traced: RANGE.map(rangeFile), probed: PROBED.map(rangeFile) }).name("npm run validate --"),
);
