// A game's bundle: a line that names the format, a CommonJS-style function, and a line with its source map.

const BUNDLE_VERSION = 1;
/** What a game imports Godot and Earshot from. */
export const GODOT_MODULE = "godot";

const HEADING = /^\/\/ Earshot bundle, format (\d+)\./;
const SOURCE_MAP_MARK = "\n//# earshotSourceMap=";

export const BUNDLE_OPENING = `// Earshot bundle, format ${BUNDLE_VERSION}. Written by "earshot bundle".\n(function (require, module, exports) {`;
export const BUNDLE_CLOSING = "})";

export function joinBundle(code: string, sourceMap: string): string {
  return `${code}${SOURCE_MAP_MARK}${JSON.stringify(JSON.parse(sourceMap))}\n`;
}

export function isBundle(text: string): boolean {
  return HEADING.test(text);
}

export function splitBundle(text: string): { code: string; sourceMap: string } | { fault: string } {
  const version = Number(HEADING.exec(text)?.[1]);
  const end = text.lastIndexOf(SOURCE_MAP_MARK);
  if (!version) return { fault: "is not a bundle" };
  if (version > BUNDLE_VERSION)
    return { fault: `has format ${version}, and this Earshot reads only up to ${BUNDLE_VERSION}` };
  if (end < 0 || !text.trimEnd().endsWith("}")) return { fault: "is cut short" };
  return { code: text.slice(0, end), sourceMap: text.slice(end + SOURCE_MAP_MARK.length) };
}
