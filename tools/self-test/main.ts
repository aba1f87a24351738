import { checkConvolution } from "./convolution.ts";
import { check, expectEqual, finish, native } from "./harness.ts";
import { checkQuickJs } from "./quickjs.ts";
import { checkRays } from "./rays.ts";
import { checkRenderer } from "./renderer.ts";

const checkJobs = checkQuickJs();
checkRays();
checkRenderer();
checkConvolution();
const { startLibrary } = native;
if (startLibrary)
  check("the library loads, and asks for Godot's functions", () => expectEqual(/^\w+$/.test(startLibrary()), true));

Object.assign(globalThis, {
  hooks: {
    finish() {
      checkJobs();
      finish();
    },
  },
});
