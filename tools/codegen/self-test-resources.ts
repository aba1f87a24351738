import { dirname } from "node:path";
import { bundleScript, type System, writeEmbedding } from "./embed.ts";

/** Embeds the checks that the self-test runs. */
export default async function embedSelfTest(source: string, system: System): Promise<string[]> {
  const { code, inputs } = await bundleScript("tools/self-test/main.ts", dirname(source), "self-test");
  writeEmbedding(source, { selfTestCode: code }, system);
  return inputs;
}
