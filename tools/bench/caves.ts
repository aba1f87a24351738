// What a carve and a probe cost a game: real Godot, without a window, in real time.
import { runScript } from "../../tests/godot/scripts.ts";
import { buildAddon } from "../build/addon.ts";
import { progress } from "../process.ts";
import { quantile } from "./quantile.ts";

export interface CaveCost {
  work: string;
  medianMs: number;
  p95Ms: number;
  boundMs: number;
}

export async function timeCaves(): Promise<CaveCost[]> {
  await buildAddon();
  progress("Timing carves and probes");
  const { reports } = await runScript("digging");
  const costOf = (work: string, times: number[], boundMs: number) => ({
    work,
    medianMs: quantile(times, 0.5),
    p95Ms: quantile(times, 0.95),
    boundMs,
  });
  return [costOf("a carve in 256³ cells", reports.carves, 1), costOf("a shot with its probe", reports.shots, 2)];
}
