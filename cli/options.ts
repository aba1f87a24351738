// Options that several subcommands share.
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_RATE_HZ, RATES_HZ } from "../analysis/capture/movie.ts";

export interface ScenarioFlags {
  source?: string;
  receiver?: string;
  rate: number;
  out: string;
  json?: boolean;
}

export const JSON_HELP = "print the result as JSON, and nothing else, on standard output";
/** Node's timers overflow at 24 days. */
const MAX_TIMEOUT_SECONDS = 86_400;
const RAYS = { least: 64, most: 100_000_000 };

export function numberWhere(isValid: (value: number) => boolean, advice: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !isValid(Number(text))) throw new InvalidArgumentError(advice);
    return Number(text);
  };
}

export function withScenarioFlags(command: Command, otherwise: "all" | "the first"): Command {
  const rate = numberWhere((hz) => RATES_HZ.some((known) => known === hz), `Choose from ${RATES_HZ.join(", ")}.`);
  return command
    .option("--source <name>", `the source to use (default: ${otherwise})`)
    .option("--receiver <name>", `the receiver to use (default: ${otherwise})`)
    .option("--rate <hz>", `the sample rate: ${RATES_HZ.join(", ")}`, rate, DEFAULT_RATE_HZ)
    .option("--json", JSON_HELP);
}

export function timeoutOption(): Option {
  return new Option("--timeout <seconds>", "how long a run of Godot may take (default: by its length)").argParser(
    numberWhere(
      (seconds) => seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS,
      `Give up to ${MAX_TIMEOUT_SECONDS} seconds.`,
    ),
  );
}

export function raysOption(): Option {
  return new Option("--rays <count>", "the reference's rays for each source (default: until it converges)").argParser(
    numberWhere(
      (count) => Number.isInteger(count) && count >= RAYS.least && count <= RAYS.most,
      `Give a whole number from ${RAYS.least} to ${RAYS.most}.`,
    ),
  );
}

export function printJson(result: unknown): void {
  console.log(JSON.stringify(result, null, 2));
}
