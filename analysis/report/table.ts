// Tables for the terminal and for a page. The first row is the header.
import { escaped } from "./page.ts";

export interface Cell {
  text: string;
  missed?: boolean;
  /** Where it leads in the HTML report. */
  link?: string;
}

export function plain(texts: string[]): Cell[] {
  return texts.map((text) => ({ text }));
}

export function textTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) =>
      row
        .map((text, column) => text.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** A table of `bands` has a rule under every third row. */
export function htmlTable(rows: Cell[][], kind?: "bands"): string {
  const lines = rows.map((cells, row) => {
    const tag = row === 0 ? "th" : "td";
    const html = cells.map(({ text, missed, link }) => {
      const content = link ? `<a href="${link}">${escaped(text)}</a>` : escaped(text);
      return `<${tag}${missed ? ' class="missed"' : ""}>${content}</${tag}>`;
    });
    return `<tr>${html.join("")}</tr>`;
  });
  return `<div class="scroll"><table${kind ? ` class="${kind}"` : ""}>${lines.join("\n")}</table></div>`;
}
