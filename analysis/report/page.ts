import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/paths.ts";

const OPENING = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Earshot: `;

export const isOwnPage = (text: string) => text.startsWith(OPENING);

export function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `title` and `body` are HTML. The style sheets, relative to this folder, go inside the page. */
export function htmlPage(title: string, styleSheets: string[], body: string): string {
  const styles = styleSheets.map((name) => readFileSync(join(root, "analysis", "report", name), "utf8"));
  return `${OPENING}${title}</title>
<style>${styles.join("")}</style>
${body}
</html>
`;
}
