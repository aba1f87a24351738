import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { analyzeCommand } from "./analyze.ts";
import { bundleCommand } from "./bundle.ts";
import { captureCommand } from "./capture.ts";
import { compareCommand } from "./compare.ts";
import { doctorCommand } from "./doctor.ts";
import { hrtfCommand } from "./hrtf.ts";
import { installCommand } from "./install.ts";
import { referenceCommand } from "./reference.ts";

export function earshotProgram(): Command {
  const program = new Command("earshot")
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText("after", "\nExit status: 0 fine, 1 a check missed its tolerance, 2 bad input or a missing tool.");
  const commands = [
    installCommand,
    bundleCommand,
    compareCommand,
    captureCommand,
    referenceCommand,
    analyzeCommand,
    hrtfCommand,
    doctorCommand,
  ];
  for (const command of commands) program.addCommand(command());
  return program;
}
