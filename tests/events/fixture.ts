import type { Bank } from "../../ts/events/bank.ts";
import { readBank } from "../../ts/events/read-bank.ts";
import { VoiceAllocator } from "../../ts/events/voice-allocator.ts";
import { DEFAULT_LIMITS, type Kind } from "../../ts/shared/sound-kinds.ts";

/** A recording's name ends in its length in seconds, as in "crack-0.25". One that begins with "lost" is missing. */
export function load(path: string) {
  return path.startsWith("lost")
    ? `the file ${path} is missing.`
    : { stream: path, seconds: Number(path.split("-")[1] ?? 1) };
}

export function bankOf(content: object): Bank<string> {
  return readBank({ version: 1, ...content }, load);
}

/** Rows that all play one sound. */
export function rowsOf(...rows: object[]): Bank<string> {
  return bankOf({ sounds: { any: { recordings: ["any"] } }, rows: rows.map((row) => ({ sound: "any", ...row })) });
}

/** A voice allocator, with the claims that it lets sound. */
export function poolOf(pool = DEFAULT_LIMITS.pool) {
  type Claim = { kind: Kind; resumes: boolean; audibility: number };
  const heard = new Set<Claim>();
  const allocator = new VoiceAllocator<Claim>(
    { ...DEFAULT_LIMITS, pool },
    {
      audibilityOf: (claim) => claim.audibility,
      silence: (claim) => heard.delete(claim),
      revive: (claim) => heard.add(claim),
    },
  );
  const play = (kind: Kind, audibility: number, resumes = false) => {
    const claim = { kind, resumes, audibility };
    if (allocator.admit(claim)) heard.add(claim);
    return claim;
  };
  const levels = (kind: Kind) =>
    [...heard].flatMap((claim) => (claim.kind === kind ? [claim.audibility] : [])).sort((a, b) => a - b);
  return { allocator, heard, play, levels };
}
