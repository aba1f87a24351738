// `npm run verify-package [FOLDER]`: tries on this system a release that `npm run package` made on another.
import { join, resolve } from "node:path";
import { root } from "../support/paths.ts";
import { verifyRelease } from "./package/verify.ts";

await verifyRelease(resolve(process.argv[2] ?? join(root, "out")));
