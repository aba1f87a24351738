// The third-party sources and data that go into the addon.
import { join } from "node:path";
import { fetchPackages, type PackageSet } from "./debian.ts";

export const librarySet: PackageSet = {
  name: "libraries-1",
  packages: ["qjs-src", "libxsimd-dev", "libreaderwriterqueue-dev", "libmysofa1"],
  otherwise:
    "Or lay these out under FOLDER: QuickJS-ng's source in usr/src/quickjs-ng, the headers of xsimd and " +
    "readerwriterqueue in usr/include, and libmysofa's MIT_KEMAR_normal_pinna.sofa in usr/share/libmysofa.",
};

const fftSet: PackageSet = {
  name: "kissfft-1",
  packages: ["libkissfft-dev"],
  otherwise: "Or put KISS FFT's kissfft.hh in usr/include/kissfft under FOLDER.",
};

export interface Libraries {
  quickJsDir: string;
  /** Holds `xsimd/` and `readerwriterqueue/`. */
  includeDir: string;
  /** Holds `kissfft/`. */
  fftIncludeDir: string;
  kemarSofaFile: string;
  /** Where a package keeps its licences. */
  copyrightFileOf(debianPackage: string): string;
}

export async function ensureLibraries(): Promise<Libraries> {
  const folder = await fetchPackages(librarySet);
  const fftFolder = await fetchPackages(fftSet);
  return {
    quickJsDir: join(folder, "usr/src/quickjs-ng"),
    includeDir: join(folder, "usr/include"),
    fftIncludeDir: join(fftFolder, "usr/include"),
    kemarSofaFile: join(folder, "usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa"),
    copyrightFileOf: (name) =>
      join(fftSet.packages.includes(name) ? fftFolder : folder, "usr/share/doc", name, "copyright"),
  };
}
