// The file in which a player's volume sliders are remembered.
import { parseJson } from "./json.ts";

const VERSION = 1;

/** Amplitudes from 0 to 1, by the name of a volume group or a bus. */
export type Volumes = Map<string, number>;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function isVolume(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

/** Returns the volumes, or what is wrong with the text. */
export function readVolumes(text: string): Volumes | string {
  let stored: unknown;
  try {
    stored = parseJson(text);
  } catch (error) {
    return (error as SyntaxError).message;
  }
  if (!isRecord(stored) || !isRecord(stored.volumes)) return 'it has no "volumes"';
  if (stored.version !== VERSION) return `its version is not ${VERSION}`;
  const entries = Object.entries(stored.volumes);
  const bad = entries.find(([, value]) => !isVolume(value));
  return bad ? `"${bad[0]}" is not a number from 0 to 1` : new Map(entries as [string, number][]);
}

export function writeVolumes(volumes: Volumes): string {
  return `${JSON.stringify({ version: VERSION, volumes: Object.fromEntries(volumes) }, null, 2)}\n`;
}
