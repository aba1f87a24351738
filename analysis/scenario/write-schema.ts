import { join } from "node:path";
import { root } from "../../tools/paths.ts";
import { writeOutput } from "../write-output.ts";
import { scenarioJsonSchema } from "./schema.ts";

writeOutput(join(root, "scenarios", "scenario.schema.json"), scenarioJsonSchema());
