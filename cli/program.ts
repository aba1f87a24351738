// The `earshot` command and its subcommands.
import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { analyzeCommand } from "./commands/analyze.ts";
import { bundleCommand } from "./commands/bundle.ts";
import { captureCommand } from "./commands/capture.ts";
import { compareCommand } from "./commands/compare.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { hrtfCommand } from "./commands/hrtf.ts";
import { installCommand } from "./commands/install.ts";
import { referenceCommand } from "./commands/reference.ts";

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
