// `npm run validate`: `earshot compare` on the test range. It sets up and builds what it needs.
import { compareCommand } from "../analysis/cli/compare.ts";
import { runProgram } from "../analysis/cli/run.ts";
import { PROBED, RANGE, rangeFile } from "../analysis/scenario/range.ts";

await runProgram(
  compareCommand({ traced: RANGE.map(rangeFile), probed: PROBED.map(rangeFile) }).name("npm run validate --"),
);
