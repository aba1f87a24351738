// Reads each finished library, and refuses one that exports more than its entry point or needs more than a bare system.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Platform } from "../../support/platforms.ts";
import { progress } from "../../support/progress.ts";
import { UserError } from "../../support/user-error.ts";
import { llvm } from "./llvm.ts";
import { signatureFault } from "./signature.ts";
import { OLDEST_GLIBC, OLDEST_MACOS } from "./targets.ts";

const ENTRY = "earshot_init";
const SYSTEM_LIBRARIES: Record<Platform, RegExp> = {
  linux: /^(lib(c|m|dl|pthread|rt)|ld-linux-x86-64)\.so\.\d$/,
  windows: /^(kernel32|api-ms-win-(crt|core-synch)-[\w-]+)\.dll$/i,
  macos: /^\/usr\/lib\/libSystem\.B\.dylib$/,
};

interface Facts {
  exported: string[];
  needed: string[];
  faults: string[];
}

const all = (text: string, pattern: RegExp) => [...new Set([...text.matchAll(pattern)].map(([, found]) => found))];
const isAfter = (version: string, other: string) => version.localeCompare(other, "en", { numeric: true }) > 0;

async function readElf(file: string): Promise<Facts> {
  const headers = await llvm("objdump", "--private-headers", file);
  const versions = all(headers, /^\s+0x\w+ 0x\w+ \d+ (\S+)$/gm);
  const isTooNew = (version: string) => !/^GLIBC_\d/.test(version) || isAfter(version, `GLIBC_${OLDEST_GLIBC}`);
  // With no version, a symbol is one that the oldest glibc lacks, and that the linker left for the loader to find.
  const unversioned = all(await llvm("nm", "--dynamic", "--undefined-only", file), / U ([^@\s]+)$/gm);
  return {
    exported: all(await llvm("nm", "--dynamic", "--defined-only", file), /(\S+)$/gm),
    needed: all(headers, /NEEDED\s+(\S+)/g),
    faults: [
      ...(versions.length === 0 ? ["it names no version of glibc"] : []),
      ...[...versions.filter(isTooNew), ...unversioned].map(
        (name) => `it needs ${name}, which glibc ${OLDEST_GLIBC} lacks`,
      ),
      ...(/STACK.*\n.*flags rw-/.test(headers) ? [] : ["it asks for an executable stack"]),
    ],
  };
}

async function readPe(file: string): Promise<Facts> {
  const text = await llvm("readobj", "--file-headers", "--coff-exports", "--coff-imports", file);
  return {
    exported: all(text, /Export \{[^}]*?Name: (\S+)/g),
    needed: all(text, /Import \{\s+Name: (\S+)/g),
    faults: /MACHINE_AMD64.*IMAGE_FILE_DLL/s.test(text) ? [] : ["it is no DLL for x86-64"],
  };
}

async function readMachO(file: string, architecture: string): Promise<Facts> {
  const dump = (option: string) => llvm("objdump", "--macho", `--arch=${architecture}`, option, file);
  const headers = await dump("--private-headers");
  const oldest = all(headers, /minos (\S+)/g).join();
  const start = new RegExp(`architecture ${architecture}.*?offset (\\d+)`, "s").exec(
    await dump("--universal-headers"),
  )?.[1];
  const signature = /LC_CODE_SIGNATURE.*?dataoff (\d+)/s.exec(headers)?.[1];
  const faults = [
    / DYLIB .*NOUNDEFS.*TWOLEVEL/.test(headers) ? undefined : "it is no library with all of its symbols bound",
    /WEAK_DEFINES|BINDS_TO_WEAK/.test(headers) ? "it shares weak symbols with other libraries" : undefined,
    oldest === OLDEST_MACOS ? undefined : `it is for macOS ${oldest}`,
    signature ? signatureFault(readFileSync(file).subarray(Number(start)), Number(signature)) : "it is not signed",
  ];
  return {
    exported: all(await dump("--exports-trie"), /^0x\w+\s+_(\S+)/gm),
    needed: all(headers, /LC_LOAD\w*_DYLIB.*?name (\S+)/gs),
    faults: faults.filter((fault) => fault !== undefined),
  };
}

async function factsOf(platform: Platform, file: string): Promise<Record<string, Facts>> {
  if (platform === "macos") return { arm64: await readMachO(file, "arm64"), x86_64: await readMachO(file, "x86_64") };
  return { x86_64: await (platform === "linux" ? readElf : readPe)(file) };
}

export async function inspectLibrary(platform: Platform, file: string): Promise<void> {
  for (const [architecture, { exported, needed, faults }] of Object.entries(await factsOf(platform, file))) {
    if (exported.join() !== ENTRY) faults.push(`it exports [${exported.slice(0, 20).join(", ")}], not ${ENTRY} alone`);
    if (needed.length === 0) faults.push("its list of needed libraries cannot be read");
    faults.push(...needed.filter((name) => !SYSTEM_LIBRARIES[platform].test(name)).map((name) => `it needs ${name}`));
    const name = `${basename(file)} (${architecture})`;
    if (faults.length > 0) throw new UserError(`${name} cannot be released: ${faults.join("; ")}.`);
    progress(`${name} exports ${ENTRY} alone, and needs ${needed.join(", ")}`);
  }
}
