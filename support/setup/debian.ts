// Unpacks Debian's packages into the cache. Apt runs on a private state, so the system is not touched
// and no root is needed.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../folders.ts";
import { cacheDir } from "../paths.ts";
import { findOnPath, runChecked } from "../process.ts";
import { progress } from "../progress.ts";
import { UserError } from "../user-error.ts";

const TESTING_SUITE = "forky";
const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";
const DEFAULT_MIRROR = "http://deb.debian.org/debian";
const APT_SECONDS = 1800;

export interface PackageSet {
  /** The folder in the cache. */
  name: string;
  /** By default Debian testing, whose versions change. */
  suite?: string;
  packages: string[];
  withDependencies?: boolean;
  /** What to do on a machine without Debian's apt. */
  otherwise: string;
}

export function packageSetFolder(set: PackageSet): string {
  return join(cacheDir, "debian", set.name);
}

function canFetchDebianPackages(): boolean {
  return findOnPath("apt-get") !== undefined && existsSync(KEYRING);
}

async function systemMirror(): Promise<string> {
  const uris = await runChecked("apt-get", ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]);
  return uris.split("\n").find((uri) => /\/debian\/?$/.test(uri)) ?? DEFAULT_MIRROR;
}

async function preparePrivateApt(suite: string): Promise<string[]> {
  const state = join(cacheDir, "debian", `apt-${suite}`);
  for (const folder of ["lists/partial", "parts"]) mkdirSync(join(state, folder), { recursive: true });
  writeFileSync(join(state, "status"), "");
  writeFileSync(join(state, "sources.list"), `deb [signed-by=${KEYRING}] ${await systemMirror()} ${suite} main\n`);
  // The system's hooks expect the system's state.
  writeFileSync(
    join(state, "apt.conf"),
    "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n",
  );
  const options = [
    `-c${join(state, "apt.conf")}`,
    `-oDir::Etc::SourceList=${join(state, "sources.list")}`,
    `-oDir::Etc::SourceParts=${join(state, "parts")}`,
    `-oDir::State::Lists=${join(state, "lists")}`,
    `-oDir::State::status=${join(state, "status")}`,
    `-oDir::Cache=${state}`,
    "-oDebug::NoLocking=1",
    "-oAcquire::Retries=3",
  ];
  await runChecked("apt-get", [...options, "update", "--error-on=any"], { timeoutSeconds: APT_SECONDS });
  return options;
}

const privateApts: Record<string, Promise<string[]>> = {};

/** Returns the folder that holds the set's files, laid out as under `/`. */
export function fetchPackages(set: PackageSet): Promise<string> {
  const folder = packageSetFolder(set);
  return cachedFolder(folder, async (staging) => {
    if (!canFetchDebianPackages()) {
      throw new UserError(
        `cannot fetch ${set.packages.join(", ")}: that needs apt-get and the package debian-archive-keyring. ` +
          set.otherwise.replace("FOLDER", folder),
      );
    }
    const { suite = TESTING_SUITE } = set;
    progress(`Fetching ${set.packages.join(", ")} from Debian ${suite}`);
    privateApts[suite] ??= preparePrivateApt(suite);
    const archives = join(staging, "archives");
    mkdirSync(join(archives, "partial"), { recursive: true });
    const action = set.withDependencies
      ? ["install", "-y", "--download-only", "--no-install-recommends", `-oDir::Cache::Archives=${archives}`]
      : ["download"];
    await runChecked("apt-get", [...(await privateApts[suite]), ...action, ...set.packages], {
      cwd: archives,
      timeoutSeconds: APT_SECONDS,
    });
    for (const file of readdirSync(archives).filter((name) => name.endsWith(".deb"))) {
      await runChecked("dpkg-deb", ["-x", join(archives, file), staging]);
    }
    rmSync(archives, { recursive: true });
  });
}
