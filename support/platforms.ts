// The libraries' names, as earshot.gdextension lists them.
export const LIBRARIES = {
  linux: "libearshot.linux.x86_64.so",
  windows: "earshot.windows.x86_64.dll",
  macos: "libearshot.macos.universal.dylib",
};

export type Platform = keyof typeof LIBRARIES;

export const HOST: Platform =
  process.platform === "win32" ? "windows" : process.platform === "darwin" ? "macos" : "linux";

export const HOST_LIBRARY =
  HOST === "linux" && process.arch !== "x64" ? `libearshot.linux.${process.arch}.so` : LIBRARIES[HOST];
