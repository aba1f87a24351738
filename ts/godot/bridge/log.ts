// Faults go to Godot's log once each, with their TypeScript file and line.
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { native, setHooks } from "./native.ts";

/** A game that makes up new faults for ever must not fill memory with them. */
const MOST_REMEMBERED = 4096;
const STACK_FRAME = /at (?:(.*?) \()?\w+\.js:(\d+):(\d+)/;

const said = new Set<string>();
let sourceMap: TraceMap | undefined;

function isNews(key: string): boolean {
  if (said.has(key) || said.size >= MOST_REMEMBERED) return false;
  said.add(key);
  return true;
}

function reportError(error: unknown): void {
  const frame = error instanceof Error ? STACK_FRAME.exec(error.stack ?? "") : null;
  const message = `Earshot script error: ${String(error)}`;
  if (!isNews(frame?.[0] ?? message)) return;
  sourceMap ??= new TraceMap(native.sourceMap());
  const place = frame && originalPositionFor(sourceMap, { line: Number(frame[2]), column: Number(frame[3]) - 1 });
  native.logError(message, frame?.[1] ?? "", place?.source ?? "Earshot", place?.line ?? 0);
}

/** For a fault in the game's own data. Name the node, the value and the cure. Messages of one `kind` count as one. */
export function warnOnce(message: string, kind = message): void {
  if (isNews(kind)) native.logWarning(message, "Earshot", "addons/earshot", 0);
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
