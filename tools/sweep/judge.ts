// Holds the sweep's sounds to their bounds.
import { energyToDb, sum } from "../../analysis/signal/series.ts";
import type { SweepSound } from "./play.ts";

/** Against the stock player: `over` is the default room gain limit of 10 dB and 1 dB to spare. `step` is per 0.1 s. */
const BOUNDS_DB = { under: -3, over: 11, step: 3 };
/** Reverb still holds what a source played while it was nearer, so a walk is held to the stock player's last second. */
const LINGERING_WINDOWS = 10;

export interface SoundVerdict {
  sound: SweepSound;
  /** Against the stock player. Along a walk, of any 0.1 s. */
  leastDb: number;
  mostDb: number;
  /** The largest change of its own level from one 0.1 s of a walk to the next. */
  stepDb: number;
  passed: boolean;
}

export function judgeSound(sound: SweepSound): SoundVerdict {
  const { kind, adopted, stock } = sound;
  const isWalk = kind === "walk";
  const windowsAgainst = (reference: (window: number) => number) =>
    isWalk ? adopted.map((energy, window) => energy / reference(window)) : [sum(adopted) / sum(stock)];
  const loudestOfLate = (window: number) =>
    Math.max(...stock.slice(Math.max(window - LINGERING_WINDOWS, 0), window + 1));
  const leastDb = energyToDb(Math.min(...windowsAgainst((window) => stock[window])));
  const mostDb = energyToDb(Math.max(...windowsAgainst(loudestOfLate)));
  const steps = isWalk ? adopted.slice(1).map((energy, window) => Math.abs(energyToDb(energy / adopted[window]))) : [];
  const stepDb = Math.max(0, ...steps);
  const passed = leastDb >= BOUNDS_DB.under && mostDb <= BOUNDS_DB.over && stepDb <= BOUNDS_DB.step;
  return { sound, leastDb, mostDb, stepDb, passed };
}

export function missText({ sound, leastDb, mostDb, stepDb }: SoundVerdict): string {
  const { level, label, kind, listener, source, collider, heightMetres, properties, tier, isShedding } = sound;
  const figures =
    kind === "walk"
      ? `${leastDb.toFixed(1)} to ${mostDb.toFixed(1)} dB, step ${stepDb.toFixed(1)} dB`
      : `${leastDb.toFixed(1)} dB`;
  const side = heightMetres < 0 ? "behind" : "in front of";
  const near = collider && `, ${Math.abs(heightMetres).toFixed(3)} m ${side} a ${collider}`;
  const point = (values: number[]) => `(${values.map((value) => value.toFixed(2)).join(", ")})`;
  return `Level ${level} (${label}), ${kind}: ${figures}. From ${point(source)}${near}, to ${point(listener)}, tier ${tier}${isShedding ? " and shedding" : ""}, ${JSON.stringify(properties)}`;
}

const GROUPS: [name: string, holds: (sound: SweepSound) => boolean][] = [
  ["In the air", ({ kind, collider }) => kind !== "walk" && !collider],
  ["Within 0.2 m, in front of a surface", ({ kind, heightMetres }) => kind !== "walk" && heightMetres > 0],
  ["Within 0.2 m, behind a surface", ({ kind, heightMetres }) => kind !== "walk" && heightMetres < 0],
  ["Walks", ({ kind }) => kind === "walk"],
];

export function summaryText(verdicts: SoundVerdict[]): string {
  const rows = GROUPS.flatMap(([name, holds]) => {
    const group = verdicts.filter(({ sound }) => holds(sound));
    if (group.length === 0) return [];
    const least = Math.min(...group.map(({ leastDb }) => leastDb));
    const most = Math.max(...group.map(({ mostDb }) => mostDb));
    const step = Math.max(...group.map(({ stepDb }) => stepDb));
    const misses = group.filter(({ passed }) => !passed).length;
    return `| ${[name, group.length, least.toFixed(1), most.toFixed(1), step ? step.toFixed(1) : "", misses].join(" | ")} |`;
  });
  const colliders = new Set(verdicts.map(({ sound }) => sound.collider).filter(Boolean));
  return [
    "| Sounds | Count | Least against stock, dB | Most, dB | Largest step, dB | Misses |",
    "|---|---|---|---|---|---|",
    ...rows,
    `| Bounds | | ${BOUNDS_DB.under} | ${BOUNDS_DB.over} | ${BOUNDS_DB.step} | |`,
    "",
    `Near: ${[...colliders].sort().join(", ")}.`,
  ].join("\n");
}
