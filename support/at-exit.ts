// Clean-up that also runs when the process is interrupted, or its terminal is closed.
import { constants } from "node:os";

const SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;

const actions = new Set<() => void>();

const exitBy = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);

process.on("exit", () => {
  for (const action of [...actions].reverse()) action();
});

/** The newest runs first. Returns a function that calls it off. */
export function atExit(action: () => void): () => void {
  // Signals are caught only meanwhile, since a caught one has to wait for a long computation to end.
  if (actions.size === 0) for (const signal of SIGNALS) process.on(signal, exitBy);
  actions.add(action);
  return () => {
    actions.delete(action);
    if (actions.size === 0) for (const signal of SIGNALS) process.off(signal, exitBy);
  };
}
