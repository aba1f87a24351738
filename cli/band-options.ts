// The options with which `analyze` chooses its bands.
import { type Command, InvalidArgumentError, Option } from "commander";
import { bandsBetween, fractionalOctaves } from "../analysis/metrics/band-sets.ts";
import { type Band, ENGINE_BANDS } from "../analysis/metrics/bands.ts";
import { UserError } from "../support/user-error.ts";
import { numberWhere } from "./options.ts";

export interface BandFlags {
  bands: "octaves" | "thirds" | "engine";
  edges?: number[];
  from?: number;
  to?: number;
}

const MAX_BANDS = 64;
/** A lower or narrower band rings for longer than any room. */
const MIN_HZ = 4;

function parseEdges(text: string): number[] {
  const edgesHz = text.split(",").map(Number);
  if (edgesHz.length < 2 || edgesHz.length > MAX_BANDS + 1 || !edgesHz.every(Number.isFinite)) {
    throw new InvalidArgumentError(`Give 2 to ${MAX_BANDS + 1} frequencies in Hz, such as 60,250,2500,8000.`);
  }
  if (edgesHz.some((hz, i) => hz < (edgesHz[i - 1] ?? 0) + MIN_HZ)) {
    throw new InvalidArgumentError(`Edges must start at ${MIN_HZ} Hz or more, and each rise by at least as much.`);
  }
  return edgesHz;
}

export function withBandFlags(command: Command): Command {
  const frequency = numberWhere((hz) => hz > 0 && Number.isFinite(hz), "Give a frequency in Hz.");
  const sets = new Option("--bands <set>", "octaves, third-octaves, or the engine's three");
  const edges = new Option("--edges <hz,hz,...>", "bands between these edges instead");
  return command
    .addOption(sets.choices(["octaves", "thirds", "engine"]).default("octaves"))
    .option("--from <hz>", "the lowest octave or third (default: 125, or 100 for thirds)", frequency)
    .option("--to <hz>", "the highest (default: 8000, or 10000 for thirds)", frequency)
    .addOption(edges.argParser(parseEdges).conflicts(["bands", "from", "to"]));
}

export function chosenBands({ bands, edges, from, to }: BandFlags): readonly Band[] {
  if (edges) return bandsBetween(edges);
  if (bands === "engine") {
    if (from || to) throw new UserError("--from and --to choose among octaves or thirds, not the engine's bands.");
    return ENGINE_BANDS;
  }
  const [fromHz, toHz] = [from ?? 100, to ?? 10_000];
  const chosen = fractionalOctaves(bands === "thirds" ? 3 : 1, fromHz, toHz);
  if (chosen.length === 0) throw new UserError(`no ${bands} lie from ${fromHz} to ${toHz} Hz. Check --from and --to.`);
  return chosen;
}
