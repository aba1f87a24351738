// The third-party sources and data that go into the addon, as cmake/dependencies.json states them.
import manifest from "../../cmake/dependencies.json" with { type: "json" };
import type { PackageSet } from "./debian.ts";

export interface Library {
  title: string;
  /** What it is for, as the credits say. */
  use: string;
  version: string;
  /** Of `files`, so that it is the same wherever they came from. */
  sha256: string;
  /** Other versions that may be built, where no registry keeps the stated one. Without this the checksum must match. */
  accepts?: { from: string; before: string };
  /** `copyright` is a pattern for the paragraphs of the package's copyright file that cover what is used. */
  debian: { suite: string; package: string; copyright: string };
  /** The library's folder holds this file in one of the places `foundIn`: its makers' archive's, or Debian's. */
  marker: string;
  foundIn: string[];
  /** A pattern for the paths that are used, from the marker's folder. */
  files: string;
  /** Where PREFIX_MAJOR, PREFIX_MINOR and PREFIX_PATCH are defined. */
  versionMacros?: { file: string; prefix: string };
  /** In its makers' archive. `terms` stand in where that has none. */
  licenceFiles?: string[];
  terms?: string;
}

export const NATIVE_LIBRARIES: Record<string, Library> = manifest.libraries;
export const PROGRAM_VERSIONS = manifest.programs;

/** The environment variable, and CMake's, that names a folder to use in place of a download. */
export const folderVariable = (name: string) => `EARSHOT_${name.toUpperCase()}_DIR`;

export function packageSetOf(name: string): PackageSet {
  const { title, version, debian } = NATIVE_LIBRARIES[name];
  return {
    name: `${name}-${version.replaceAll(" ", "-")}`,
    suite: debian.suite,
    packages: [debian.package],
    otherwise: `Or unpack ${title} (${version}) anywhere, and name that folder in ${folderVariable(name)}.`,
  };
}
