import { earshotProgram } from "./program.ts";
import { runProgram } from "./run.ts";

await runProgram(earshotProgram());
