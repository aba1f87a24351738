// A private X display.
import { afterWaiting, failureWith, start } from "../process.ts";
import { ensurePrograms } from "../setup/system-packages.ts";

const START_SECONDS = 30;
const ARGS = ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];

/** `work` is given the value for `DISPLAY`. */
export async function onPrivateDisplay<Result>(work: (display: string) => Promise<Result>): Promise<Result> {
  await ensurePrograms("Xvfb");
  let open: (display: string) => void;
  const opened = new Promise<string>((resolve) => {
    open = resolve;
  });
  const server = start("Xvfb", ARGS, {
    timeoutSeconds: Infinity,
    // It removes its socket only when it is asked to end.
    stopSignal: "SIGTERM",
    onOutput: (text, stream) => stream === "stdout" && open(`:${text.trim()}`),
  });
  const callOff = afterWaiting(START_SECONDS, server.stop);
  try {
    const first = await Promise.race([opened, server.ended]).finally(callOff);
    if (typeof first !== "string") throw failureWith("Xvfb did not open a display for Godot's window", first.output);
    return await work(first);
  } finally {
    server.stop();
  }
}
