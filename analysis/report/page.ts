// The frame of every HTML report, and the escaping of text in it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/paths.ts";
import { PAGE_OPENING } from "../../support/report-page.ts";

export function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `title` and `body` are HTML. The style sheets, relative to this folder, go inside the page. */
export function htmlPage(title: string, styleSheets: string[], body: string): string {
  const styles = styleSheets.map((name) => readFileSync(join(root, "analysis", "report", name), "utf8"));
  return `${PAGE_OPENING}${title}</title>
<style>${styles.join("")}</style>
${body}
</html>
`;
}
