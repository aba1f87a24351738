// The life of a running game, from its start to its end. None of it runs in the editor.
import { Adoption } from "./adoption/adoption.ts";
import { attempt } from "./bridge/log.ts";
import { Emptiness } from "./emptiness.ts";
import type { Node } from "./generated/godot.ts";
import { budget, closeRuntime, runningRuntime, sceneTree } from "./runtime.ts";

let game: { adoption: Adoption; emptiness: Emptiness; root: Node } | undefined;

export function startGame(): void {
  const found = game ? undefined : sceneTree();
  if (found) game = { adoption: new Adoption(found.tree, found.root), emptiness: new Emptiness(), root: found.root };
}

export function endFrame(): void {
  if (!game) return;
  const { adoption, emptiness, root } = game;
  attempt(() => budget.spend(() => adoption.endFrame()));
  attempt(() => runningRuntime()?.endFrame());
  emptiness.check(root, adoption.stockPlayers);
  budget.endFrame();
}

export function endGame(): void {
  const ending = game;
  game = undefined;
  attempt(() => ending?.adoption.close());
  closeRuntime();
}
