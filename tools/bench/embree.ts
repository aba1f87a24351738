// Embree 4, which Debian 12 lacks, with the libraries and the loader that it needs.
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fetchPackages } from "../../support/setup/debian.ts";
import { sysrootLibraryDir } from "../../support/setup/sysroot.ts";

export function fetchEmbree(): Promise<string> {
  return fetchPackages({
    name: "embree",
    packages: ["libembree-dev"],
    withDependencies: true,
    otherwise: "Or unpack Embree 4, with the libraries and the loader that it needs, into FOLDER.",
  });
}

/** A step of the build, which looks for Embree in `folder`. */
export default async function linkEmbree(folder: string): Promise<string[]> {
  const sysroot = await fetchEmbree();
  const library = join(sysrootLibraryDir(sysroot), "libembree4.so");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  symlinkSync(join(sysroot, "usr/include"), join(folder, "include"));
  symlinkSync(library, join(folder, "libembree4.so"));
  return [library];
}
