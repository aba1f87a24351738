import { format, parse } from "node:path";
import { Command } from "commander";
import { packSofa } from "../../analysis/hrtf/pack.ts";
import { resourceText } from "../../analysis/hrtf/resource.ts";
import { noteInput } from "../../support/read-input.ts";
import { UserError } from "../../support/user-error.ts";
import { checkOutputs, writeOutput } from "../../support/write-output.ts";
import { SETTINGS } from "../../ts/shared/settings-table.ts";
import { JSON_HELP, printJson } from "../options.ts";

async function convert(file: string, flags: { out?: string; json?: boolean }): Promise<void> {
  const { dir, name } = parse(file);
  const out = flags.out ?? format({ dir, name, ext: ".tres" });
  if (!/\.tres$/i.test(out)) throw new UserError(`--out ${out} has to end in .tres, or Godot will not load it.`);
  noteInput(file);
  checkOutputs({ "--out": out });
  const { bytes, rateHz, usedDirections, filledShare, notes } = await packSofa(file);
  writeOutput(out, resourceText(bytes));
  if (flags.json) {
    printJson({ out, rate_hz: rateHz, directions: usedDirections, estimated_share: filledShare, notes });
    return;
  }
  const estimated = filledShare > 0 ? `; ${Math.ceil(100 * filledShare)} % of the sphere is estimated from them` : "";
  console.log([`${usedDirections} directions at ${rateHz} Hz${estimated}.`, ...notes].join("\n"));
  console.log(`Wrote ${out}. Put it in your project, and name it in the setting ${SETTINGS.hrtf.path}.`);
}

export function hrtfCommand(): Command {
  return new Command("hrtf")
    .description("turn a personal HRTF into a resource for headphones")
    .argument("<file.sofa>", "a SOFA file of the convention SimpleFreeFieldHRIR")
    .option("--out <file.tres>", "the resource to write (default: beside the SOFA file)")
    .option("--json", JSON_HELP)
    .action(convert);
}
