// The check `real_time`: a walk on the path that a running game takes, with its governor, frame limits and quick starts.
import { SETTINGS } from "../../../ts/shared/settings-table.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import type { CheckOptions, CheckOutput } from "./check-result.ts";
import { checkWalk } from "./walk.ts";

export async function checkRealTime(
  scenario: Scenario,
  { tiers, ...bounds }: CheckOf<"real_time">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const all: Required<Pick<CheckOutput, "method" | "findings" | "plots">> = { method: "", findings: [], plots: [] };
  for (const tier of tiers) {
    const settings = [...scenario.settings, { atSeconds: 0, values: { [SETTINGS.tier.path]: tier } }];
    const { method, findings, plots } = await checkWalk(
      { ...scenario, settings },
      { ...bounds, type: "walk" },
      { ...options, simulatedSlowness: 1 },
    );
    all.method = `${method} On the real-time path, under a simulated clock.`;
    all.findings.push(...findings.map((finding) => ({ ...finding, label: `Tier ${tier}: ${finding.label}` })));
    all.plots.push(...(plots ?? []).map((plot) => ({ ...plot, title: `Tier ${tier}: ${plot.title}` })));
  }
  return all;
}
