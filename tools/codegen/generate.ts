import { generateBindings } from "./bindings.ts";
import { generateGameTypings } from "./game-typings.ts";
import { dumpGodotApi } from "./godot-api.ts";
import { generateLayoutHeader } from "./layout-header.ts";

/** Writes all that the compilers and the linters need and git does not hold. Returns the folder of Godot's header. */
export async function generateSources(): Promise<string> {
  const { folder, api } = await dumpGodotApi();
  generateBindings(api);
  await generateGameTypings(api);
  generateLayoutHeader();
  return folder;
}
