// Finds the most specific row for an event.
import type { Bank, Row } from "./bank.ts";

export type Circumstances = Record<string, unknown>;

/** Between rows with as many conditions, one that names an earlier of these wins. */
const PRECEDENCE = ["body", "object", "weapon", "surface", "openness"];

interface Entry<Stream> {
  row: Row<Stream>;
  names: string[];
  /** For each name, the values of which one must hold. */
  values: unknown[][];
  openness?: number[];
  weight: number;
}

function entryOf<Stream>(row: Row<Stream>): Entry<Stream> {
  const { openness, ...others } = row.when;
  const order = PRECEDENCE.reduce((sum, name, index) => sum + (name in row.when ? 0.5 ** (index + 1) : 0), 0);
  return {
    row,
    names: Object.keys(others),
    values: Object.values(others).map((value) => [value].flat()),
    openness: openness as number[] | undefined,
    weight: Object.keys(row.when).length + order,
  };
}

export class Rows<Stream> {
  private readonly byEvent = new Map<string, Entry<Stream>[]>();

  /** Of equal rows, the later bank's wins, and within a bank the first. */
  constructor(banks: Bank<Stream>[]) {
    const entries = banks.toReversed().flatMap(({ rows }) => rows.map(entryOf));
    for (const entry of entries.sort((a, b) => b.weight - a.weight)) {
      const known = this.byEvent.get(entry.row.event);
      if (known) known.push(entry);
      else this.byEvent.set(entry.row.event, [entry]);
    }
  }

  get events(): string[] {
    return [...this.byEvent.keys()];
  }

  knows(event: string): boolean {
    return this.byEvent.has(event);
  }

  /** `opennessOf` costs rays, so it is asked only where the answer decides. Only rows that name `needed` count. */
  find(event: string, given: Circumstances, opennessOf: () => number, needed?: string): Row<Stream> | undefined {
    const entries = this.byEvent.get(event) ?? [];
    // Plain loops, since a frame may bring hundreds of events.
    for (let index = 0; index < entries.length; index++) {
      const { names, values } = entries[index];
      const count = names.length;
      let met = 0;
      for (; met < count; met++) {
        const wanted = values[met];
        const value = given[names[met]];
        if (value !== wanted[0] && (wanted.length === 1 || !wanted.includes(value))) break;
      }
      if (met < count || (needed && !names.includes(needed))) continue;
      const { row, openness } = entries[index];
      if (!openness) return row;
      const open = typeof given.openness === "number" ? given.openness : opennessOf();
      if (open >= openness[0] && open <= openness[1]) return row;
    }
    return undefined;
  }
}

export function isMoreSpecific<Stream>(row: Row<Stream>, other: Row<Stream>): boolean {
  return row !== other && entryOf(row).weight > entryOf(other).weight;
}
