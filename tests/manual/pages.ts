// The manual's pages, and the fenced blocks in them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/paths.ts";

export interface Sample {
  page: string;
  line: number;
  /** What follows the opening fence. */
  kind: string;
  code: string;
}

const FENCED = /^([ \t]*)(`{3,}|~{3,})(.*)\n([\s\S]*?)(?:^[ \t]*\2[ \t]*$|(?![\s\S]))/gm;

/** Relative to the root. */
export const PAGES = [
  ...readdirSync(root).filter((file) => file.endsWith(".md")),
  ...readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

export const readPage = (page: string) => readFileSync(join(root, page), "utf8");

export const proseOf = (markdown: string) => markdown.replace(FENCED, "");

export function samplesOf(page: string, markdown = readPage(page)): Sample[] {
  return [...markdown.matchAll(FENCED)].map(({ 1: indent, 3: kind, 4: code, index }) => ({
    page,
    line: markdown.slice(0, index).split("\n").length,
    kind: kind.trim(),
    code: code.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));
}

/** The samples above this one on its page, the nearest last. */
export function samplesBefore({ page, line }: Sample): Sample[] {
  return samplesOf(page).filter((other) => other.line < line);
}
