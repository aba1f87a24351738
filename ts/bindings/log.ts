// Faults go to Godot's log once each, with their TypeScript file and line.
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { native, setHooks } from "./native.ts";

/**
 * Messages that are remembered. A game that makes up new faults for ever must not fill memory. Chosen by hand: later
 * ones go unreported.
 */
const MAX_REMEMBERED = 4096;

const said = new Set<string>();

function isFirstTime(key: string): boolean {
  if (said.has(key) || said.size >= MAX_REMEMBERED) return false;
  said.add(key);
  return true;
}

/** Compiled code, and the way back to its source. */
export interface Origin {
  /** As stacks name it. */
  fileName: string;
  /** Put before the names of its source files. */
  prefix: string;
  readSourceMap(): string;
  sourceMap?: TraceMap;
}

const ADDON: Origin = { fileName: "\\w+", prefix: "", readSourceMap: () => native.sourceMap() };

/** At the innermost frame of the stack that is in `origin`. */
export function reportFault(origin: Origin, message: string, stack: string): void {
  const frame = new RegExp(`at (?:(.*?) \\()?${origin.fileName}\\.js:(\\d+):(\\d+)`).exec(stack);
  if (!isFirstTime(frame?.[0] ?? message)) return;
  origin.sourceMap ??= new TraceMap(origin.readSourceMap());
  const place =
    frame &&
    originalPositionFor(origin.sourceMap, { line: Number(frame[2]), column: Math.max(Number(frame[3]) - 1, 0) });
  native.logError(
    message,
    frame?.[1] ?? "",
    place?.source ? origin.prefix + place.source : "Earshot",
    place?.line ?? 0,
  );
}

export function reportError(error: unknown): void {
  reportFault(ADDON, `Earshot script error: ${String(error)}`, error instanceof Error ? (error.stack ?? "") : "");
}

/** For a fault in the game's own data. Name the node, the value and the cure. Messages of one `kind` count as one. */
export function warnOnce(message: string, kind = message): void {
  if (isFirstTime(kind)) native.logWarning(message, "Earshot", "addons/earshot", 0);
}

/** For something that the game asked for and did not get. */
export function refuse(message: string): void {
  native.logError(message, "Earshot", "addons/earshot", 0);
}

/** Keeps one part's fault from stopping the others. */
export function attempt(work: () => void): void {
  try {
    work();
  } catch (error) {
    reportError(error);
  }
}

setHooks({ reportError });
