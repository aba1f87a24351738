// Zig links its own copies of the C++ runtime, and on Windows of the C one, into each library.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/paths.ts";
import type { Zig } from "../../support/setup/zig.ts";
import type { Credit } from "../codegen/licences.ts";

export function runtimeCredits({ libDir }: Zig): Credit[] {
  const read = (file: string) => readFileSync(join(libDir, file), "utf8");
  const headingOf = (file: string) => read(file).slice(0, read(file).indexOf("#ifndef"));
  return [
    { name: "libc++", use: "The C++ library", text: read("libcxx/LICENSE.TXT") },
    { name: "libc++abi", use: "Exceptions and run-time types", text: read("libcxxabi/LICENSE.TXT") },
    { name: "libunwind", use: "Exceptions on Linux and Windows", text: read("libunwind/LICENSE.TXT") },
    {
      name: "Zig's compiler runtime",
      use: "Routines that compiled code calls",
      text: readFileSync(join(root, "LICENSE"), "utf8").replace(/^Copyright.*/m, "Copyright (c) Zig contributors"),
    },
    { name: "MinGW-w64", use: "Start-up code on Windows", text: read("libc/mingw/COPYING") },
    { name: "winpthreads", use: "Clocks on Windows", text: headingOf("libc/include/any-windows-any/pthread.h") },
    { name: "musl", use: "Mathematical functions on Windows", text: read("libc/musl/COPYRIGHT") },
  ];
}
