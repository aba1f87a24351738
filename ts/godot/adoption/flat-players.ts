// Finds the AudioStreamPlayer nodes that ask to excite the room, and sends each to the group of its bus.

import { ChangeWatch, getterCalls, metadata } from "../../bindings/change-watch.ts";
import { AudioServer, AudioStreamPlayer, type Node } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { playsWhilePaused } from "../playback/playback-flags.ts";
import { type Runtime, runningRuntime, runtime } from "../runtime/runtime.ts";
import { FlatGroup } from "./flat-group.ts";

const EXCITE_TAG = "earshot_excite_room";
const UNTAGGED = getterCalls(metadata(EXCITE_TAG));
const TAGGED = getterCalls(metadata(EXCITE_TAG), "get_bus", "get_process_mode", "has_stream_playback");

interface FlatPlayer {
  node: AudioStreamPlayer;
  group?: FlatGroup;
}

/** False where the game has set its bus since. */
function isSent({ node, group }: FlatPlayer): boolean {
  if (!group || !native.isAlive(node)) return false;
  const name = node.get_bus();
  // While a new layout lacks the inlet, the player reads as on Master.
  return name === group.bus.name || (name === "Master" && AudioServer.get_bus_index(group.bus.name) < 0);
}

export class FlatPlayers {
  readonly classNames = [AudioStreamPlayer.className];
  private readonly players = new Map<InstanceId, FlatPlayer>();
  private readonly watch = new ChangeWatch<InstanceId>();
  private readonly added = new Set<InstanceId>();
  private groups: FlatGroup[] = [];
  private wasPaused = false;

  nodeAdded(node: Node): void {
    if (!AudioStreamPlayer.is(node)) return;
    this.players.set(node.get_instance_id(), { node });
    this.added.add(node.get_instance_id());
  }

  nodeRemoved(node: Node): void {
    if (!AudioStreamPlayer.is(node)) return;
    const id = node.get_instance_id();
    const player = this.players.get(id);
    if (player) this.release(player);
    this.players.delete(id);
    this.watch.delete(id);
  }

  /** In each physics step and each frame. */
  follow(): void {
    if (this.players.size === 0) return;
    const ids = [...this.added, ...this.watch.poll(), ...this.joinedAtPause()];
    this.added.clear();
    for (const id of ids) {
      const player = this.players.get(id);
      if (!player) continue;
      const { node } = player;
      const running = node.get_meta(EXCITE_TAG, false) ? runtime() : undefined;
      if (running) this.join(player, running);
      else this.release(player);
      this.watch.set(id, [[node, running ? TAGGED : UNTAGGED]]);
    }
    for (const group of this.groups) group.follow();
  }

  close(): void {
    for (const player of this.players.values()) this.release(player);
    this.players.clear();
  }

  /** An ancestor's process mode is not watched, and matters only once the tree is paused. */
  private joinedAtPause(): InstanceId[] {
    const isPaused = runningRuntime()?.isPaused ?? false;
    if (isPaused === this.wasPaused) return [];
    this.wasPaused = isPaused;
    return [...this.players].filter(([, { group }]) => group).map(([id]) => id);
  }

  private join(player: FlatPlayer, running: Runtime): void {
    const { node, group: before } = player;
    const wasSent = isSent(player);
    const name = wasSent && before ? before.bus.name : node.get_bus();
    // A duplicate has the private name of its original.
    const busName = this.groups.find(({ bus }) => bus.name === name)?.busName ?? name;
    const ignoresPause = playsWhilePaused(node);
    let group = this.groups.find((other) => other.busName === busName && other.ignoresPause === ignoresPause);
    if (!group) {
      group = new FlatGroup(busName, ignoresPause, running);
      this.groups.push(group);
    }
    if (group !== before || !wasSent) node.set_bus(group.bus.name);
    group.playerCount++;
    player.group = group;
    if (before) this.leave(before);
    if (node.is_playing()) group.wake();
  }

  private release(player: FlatPlayer): void {
    const { node, group } = player;
    if (!group) return;
    if (isSent(player)) node.set_bus(group.busName);
    player.group = undefined;
    this.leave(group);
  }

  private leave(group: FlatGroup): void {
    if (--group.playerCount > 0) return;
    this.groups = this.groups.filter((other) => other !== group);
    group.close();
  }
}
