// Starts a burst of stock players in Godot's mixer, unheard, long before Earshot has time to look at each. From then on
// they keep time and obey `stream_paused`.

import { getterCalls } from "../../bindings/change-watch.ts";
import { AudioStreamPlayer3D, type Node, Viewport } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { isInTree } from "../common/nodes.ts";
import { ADOPT_TAG, type StockPlayer } from "./stock-player.ts";

const MODEL = getterCalls("get_attenuation_model");

export class MutedStarts {
  private viewports: Viewport[] = [];

  nodeAdded(node: Node): void {
    if (Viewport.is(node))
      this.viewports = [...this.viewports.filter((other) => other !== node && isInTree(other)), node];
  }

  /** In a physics step. Those that are left as stock are given back, since they must not miss their start. */
  start(players: StockPlayer[]): void {
    const nodes = players.map(({ node }) => node);
    const models = native.callGetters(nodes, MODEL);
    const areAdopted = native.inheritedFlags(nodes, ADOPT_TAG);
    const muted = players.filter((player, index) => {
      if (!player.isHeld) return false;
      const mayBeMusic = models[index] === AudioStreamPlayer3D.ATTENUATION_DISABLED;
      if (!areAdopted[index] || (mayBeMusic && player.isMusic)) player.leaveAsStock();
      else player.runsMuted = true;
      return player.runsMuted;
    });
    // With no listener a player starts at no volume, and Godot does not search all its playbacks for it.
    const listening = this.viewports.filter((viewport) => isInTree(viewport) && viewport.is_audio_listener_3d());
    for (const viewport of listening) viewport.set_as_audio_listener_3d(false);
    try {
      native.stepPlayers(muted.map(({ node }) => node));
    } finally {
      for (const viewport of listening) if (native.isAlive(viewport)) viewport.set_as_audio_listener_3d(true);
    }
  }
}
