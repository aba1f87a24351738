// Finds the AudioStreamPlayer nodes that ask to excite the room.
import type { InstanceId } from "../bridge/values.ts";
import { ask, metadata, Watch } from "../bridge/watch.ts";
import { AudioStreamPlayer, type Node } from "../generated/godot.ts";
import { runtime } from "../runtime.ts";
import { FlatPlayer } from "./flat-player.ts";

const EXCITE_TAG = "earshot_excite_room";
const FLAT = ask(metadata(EXCITE_TAG), "get_bus");

export class FlatPlayers {
  readonly classNames = [AudioStreamPlayer.className];
  private readonly players = new Map<InstanceId, { node: AudioStreamPlayer; joined?: FlatPlayer }>();
  private readonly watch = new Watch<InstanceId>();
  private readonly added = new Set<InstanceId>();

  nodeAdded(node: Node): void {
    if (!AudioStreamPlayer.is(node)) return;
    this.players.set(node.get_instance_id(), { node });
    this.added.add(node.get_instance_id());
  }

  nodeRemoved(node: Node): void {
    if (!AudioStreamPlayer.is(node)) return;
    const id = node.get_instance_id();
    this.players.get(id)?.joined?.release();
    this.players.delete(id);
    this.watch.delete(id);
  }

  /** In each physics step and each frame. */
  follow(): void {
    const ids = [...this.added, ...this.watch.sweep()];
    this.added.clear();
    for (const id of ids) {
      const player = this.players.get(id);
      if (!player) continue;
      const { node, joined } = player;
      const running = node.get_meta(EXCITE_TAG, false) ? runtime() : undefined;
      if (running) joined?.followBus();
      else joined?.release();
      player.joined = running && (joined ?? new FlatPlayer(node, running));
      this.watch.set(id, [[node, FLAT]]);
    }
  }

  close(): void {
    for (const { joined } of this.players.values()) joined?.release();
    this.players.clear();
  }
}
