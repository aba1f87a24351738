import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../support/paths.ts";
import { PAGES, proseOf, readPage } from "./pages.ts";

/** Relative to the root. */
function linksOf(page: string): { file: string; anchor?: string }[] {
  const prose = proseOf(readPage(page)).replace(/`[^`\n]*`/g, "");
  return [...prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** As GitHub names them. */
function anchorsOf(page: string): string[] {
  const names = [...proseOf(readPage(page)).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/\]\([^)]*\)|[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return earlier > 0 ? `${name}-${earlier}` : name;
  });
}

test.for(PAGES)("every link of %s leads somewhere", (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(root, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the README or the manual's index links every page", () => {
  const linked = ["README.md", ...["README.md", "docs/README.md"].flatMap(linksOf).map(({ file }) => file)];
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});

test("every picture is shown on some page", () => {
  const linked = PAGES.flatMap(linksOf).map(({ file }) => file);
  const pictures = readdirSync(join(root, "docs/images")).map((file) => `docs/images/${file}`);
  expect(pictures.filter((picture) => !linked.includes(picture))).toEqual([]);
});
