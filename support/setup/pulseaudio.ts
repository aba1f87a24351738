// A private PulseAudio server with no sound card, which records what a real driver is given.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { inScratchFolder } from "../folders.ts";
import { failureWith, type Running, start } from "../process.ts";
import { UserError } from "../user-error.ts";
import { fetchPackages, type PackageSet } from "./debian.ts";
import { sysrootCommand } from "./sysroot.ts";

const PACKAGES: PackageSet = {
  name: "sound-server",
  packages: ["pulseaudio", "pulseaudio-utils"],
  withDependencies: true,
  otherwise: "Or unpack those packages of Debian testing, with all that they depend on, into FOLDER.",
};
const START_SECONDS = 30;
const POLL_MS = 50;

export interface SoundServer {
  /** Leads a program to this server, and to no other. */
  env: Record<string, string>;
  /** It grows by all that is played: raw, mono, with 16-bit samples, little end first. */
  recording: string;
}

function moduleFolderOf(sysroot: string): string {
  const libraries = join(sysroot, "usr/lib");
  const module = readdirSync(libraries, { recursive: true, encoding: "utf8" }).find((file) =>
    file.endsWith("/module-null-sink.so"),
  );
  if (!module) throw new UserError(`PulseAudio's modules are missing from ${libraries}. Delete ${sysroot}.`);
  return join(libraries, module, "..");
}

async function untilMade(file: string, maker: Running, failure: string): Promise<void> {
  let hasEnded = false;
  const ended = maker.ended.finally(() => {
    hasEnded = true;
  });
  for (let waitedMs = 0; !existsSync(file); waitedMs += POLL_MS) {
    if (waitedMs > 1000 * START_SECONDS) maker.stop();
    if (hasEnded) throw failureWith(failure, (await ended).output);
    await setTimeout(POLL_MS);
  }
}

export async function onPrivateSoundServer<Result>(
  rateHz: number,
  work: (server: SoundServer) => Promise<Result>,
): Promise<Result> {
  const sysroot = await fetchPackages(PACKAGES);
  const modules = moduleFolderOf(sysroot);
  return inScratchFolder("sound", async (folder) => {
    const [socket, recording] = [join(folder, "socket"), join(folder, "recording.raw")];
    const env = { PULSE_SERVER: `unix:${socket}`, PULSE_COOKIE: join(folder, "cookie"), XDG_RUNTIME_DIR: folder };
    const running: Running[] = [];
    const launch = (name: string, ...more: string[]) => {
      const { program, args } = sysrootCommand(sysroot, join(sysroot, "usr/bin", name), [modules]);
      const options = { env: { ...env, HOME: folder, XDG_CONFIG_HOME: folder }, timeoutSeconds: Infinity };
      running.push(start(program, [...args, ...more], options));
      return running[running.length - 1];
    };
    try {
      const server = launch(
        "pulseaudio",
        ...["-n", "-p", modules, "--daemonize=no", "--exit-idle-time=-1", "--disable-shm", "--use-pid-file=no"],
        // Either would be asked of the system's own services.
        ...["--realtime=no", "--high-priority=no"],
        ...["-L", `module-native-protocol-unix socket=${socket}`],
        ...["-L", `module-null-sink sink_name=output rate=${rateHz} format=float32le norewinds=1`],
      );
      await untilMade(socket, server, "PulseAudio did not start");
      const recorder = launch(
        "pacat",
        ...["--record", "--raw", "-d", "output.monitor", "--latency-msec=20"],
        ...["--format=s16le", `--rate=${rateHz}`, "--channels=1", recording],
      );
      await untilMade(recording, recorder, "PulseAudio's recorder did not start");
      return await work({ env, recording });
    } finally {
      for (const program of running) program.stop();
      await Promise.allSettled(running.map(({ ended }) => ended));
    }
  });
}
