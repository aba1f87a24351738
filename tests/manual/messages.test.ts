import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../support/paths.ts";
import { readPage } from "./pages.ts";

test("each message that the troubleshooting page quotes is one of the product's", () => {
  const sources = ["analysis", "cli", "support", "tools", "ts"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => file.endsWith(".ts"))
    .map((file) => readFileSync(join(root, file), "utf8"));
  const messages = [...readPage("docs/guides/troubleshooting.md").matchAll(/^\| `([^`]+)` \|/gm)].map(
    ([, quoted]) => quoted,
  );
  const isInSource = (message: string) =>
    sources.some((source) => message.split("…").every((part) => source.includes(part.trim())));
  expect(messages).not.toHaveLength(0);
  expect(messages.filter((message) => !isInSource(message))).toEqual([]);
});
