// The pieces of Markdown that the generated pages are made of.

export const code = (text: string) => `\`${text}\``;

/** One block, or none for a table with no rows. */
export function table(headings: string[], rows: string[][]): string[] {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 ? [[line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n")] : [];
}

/** Replaces what stands between `<!-- generated: NAME -->` and `<!-- end -->` in a page that is written by hand. */
export function withSections(page: string, sections: Record<string, string[]>): string {
  return Object.entries(sections).reduce((text, [name, blocks]) => {
    const opening = `<!-- generated: ${name} -->`;
    const start = text.indexOf(opening);
    const end = text.indexOf("<!-- end -->", start);
    if (start < 0 || end < 0) throw new Error(`the manual needs the lines "${opening}" and "<!-- end -->".`);
    return [text.slice(0, start) + opening, ...blocks, text.slice(end)].join("\n\n");
  }, page);
}
