// `npm run demo`: sets up and builds what the demo needs, and opens it.
import { Command } from "commander";
import { runProgram } from "../cli/run.ts";
import { run } from "../support/process.ts";
import { progress } from "../support/progress.ts";
import { ensureGodot } from "../support/setup/godot.ts";
import { UserError } from "../support/user-error.ts";
import { expectDisplay, onOwnGpu } from "./demo/desktop.ts";
import { demoDir, prepareDemo } from "./demo/prepare.ts";

async function demo(godotArgs: string[], { editor, open }: { editor?: boolean; open: boolean }): Promise<void> {
  if (open && !godotArgs.includes("--headless")) expectDisplay();
  await prepareDemo();
  if (!open) return progress(`The demo is ready in ${demoDir}`);
  const { program, args, env } = onOwnGpu(await ensureGodot());
  progress(editor ? "Opening the editor" : "Opening the demo");
  const all = [...args, "--path", demoDir, ...(editor ? ["--editor"] : []), ...godotArgs];
  const { status, signal } = await run(program, all, { env, inherit: true });
  if (status === 0) return;
  const cure = "If it could not use your GPU, name a Godot from godotengine.org in GODOT.";
  throw new UserError(`Godot ended with ${signal ?? `exit status ${status}`}; its output is above. ${cure}`);
}

await runProgram(
  new Command("npm run demo --")
    .description("build the demo and open it")
    .argument("[godot options...]", "passed on to Godot, such as --fullscreen")
    .option("--editor", "open it in Godot's editor")
    .option("--no-open", "only build it")
    .allowUnknownOption()
    .action(demo),
);
