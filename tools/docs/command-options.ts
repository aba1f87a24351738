// The manual's tables of options, from the definitions that also make `--help`.
import { earshotProgram } from "../../cli/program.ts";
import { code, table } from "./markdown.ts";

const sentence = (text: string) => text.replace(/^[a-z](?![a-z]*:)/, (letter) => letter.toUpperCase());

/** A section for each subcommand. */
export function commandOptions(): Record<string, string[]> {
  const sections = earshotProgram().commands.map((command) => {
    const help = command.createHelp();
    const rows = [
      ...command.registeredArguments.map((it) => [help.argumentTerm(it), help.argumentDescription(it)]),
      ...command.options.map((it) => [help.optionTerm(it), help.optionDescription(it)]),
    ].map(([term, meaning]) => [code(term), sentence(meaning)]);
    return [`options of ${command.name()}`, table(["Argument or option", "Meaning"], rows)];
  });
  return Object.fromEntries(sections);
}
