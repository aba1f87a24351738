// `npm run validate`: `earshot compare` on the test scenes. It sets up and builds what it needs.

import { PROBE_TIER_SCENES, TEST_SCENES, testSceneFile } from "../analysis/scenario/test-scenes.ts";
import { compareCommand } from "../cli/commands/compare.ts";
import { runProgram } from "../cli/run.ts";

await runProgram(
  compareCommand({ traced: TEST_SCENES.map(testSceneFile), probed: PROBE_TIER_SCENES.map(testSceneFile) }).name(
    "npm run validate --",
  ),
);
