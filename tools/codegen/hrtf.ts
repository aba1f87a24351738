import { packSofa } from "../../analysis/hrtf/pack.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";

export default async function packHrtf(sofaFile: string, output: string): Promise<string[]> {
  writeIfChanged(output, (await packSofa(sofaFile)).bytes);
  return [sofaFile];
}
