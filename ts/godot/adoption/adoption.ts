// Finds the stock players that are heard through Earshot. It is all that runs until there is a source.
import { attempt } from "../bridge/log.ts";
import { native } from "../bridge/native.ts";
import type { InstanceId } from "../bridge/values.ts";
import { ask, metadata, Watch } from "../bridge/watch.ts";
import { budget } from "../frame-budget.ts";
import { AudioServer, AudioStreamPlayer, AudioStreamPlayer3D, type Node, type SceneTree } from "../generated/godot.ts";
import { isInTree, nearestTagged } from "../nodes.ts";
import { runningRuntime, runtime } from "../runtime.ts";
import { readSettings } from "../settings.ts";
import { onPhysicsStep, watchTree } from "../tree-watch.ts";
import { FlatPlayer } from "./flat-player.ts";
import { StockPlayer } from "./stock-player.ts";

const ADOPT_TAG = "earshot_adopt";
const EXCITE_TAG = "earshot_excite_room";
const FLAT = ask(metadata(EXCITE_TAG), "get_bus");

function isOptedOut(node: Node): boolean {
  const tagged = nearestTagged(node, ADOPT_TAG);
  return tagged !== undefined && !tagged.get_meta(ADOPT_TAG);
}

function listenerKey(listener: Node | undefined): string {
  if (!listener || !native.isAlive(listener)) return "";
  return `${listener.get_instance_id()} ${listener.get_viewport()?.get_camera_3d()?.get_instance_id()}`;
}

export class Adoption {
  readonly classNames = [AudioStreamPlayer3D.className, AudioStreamPlayer.className];
  private readonly players = new Map<InstanceId, StockPlayer>();
  private readonly playerWatch = new Watch<InstanceId>();
  /** Those to look at in the next physics step, whatever the watch says. */
  private readonly due = new Set<InstanceId>();
  /** Those that wait for a frame with time to start them. */
  private readonly held = new Set<InstanceId>();
  private readonly flats = new Map<InstanceId, { node: AudioStreamPlayer; joined?: FlatPlayer }>();
  private readonly flatWatch = new Watch<InstanceId>();
  private readonly newFlats = new Set<InstanceId>();
  private isOn = false;
  private routedFor = "";
  readonly close: () => void;

  constructor(tree: SceneTree, root: Node) {
    const stopWatching = watchTree(tree, root, [this]);
    const stopStepping = onPhysicsStep(tree, () => budget.spend(() => this.step()));
    this.close = () => {
      stopWatching();
      stopStepping();
      for (const player of this.players.values()) {
        if (player.isSounding && native.isAlive(player.node)) player.node.stop();
        player.release();
      }
      for (const { joined } of this.flats.values()) joined?.release();
      this.players.clear();
      this.flats.clear();
    };
  }

  get stockPlayers(): number {
    return this.players.size;
  }

  nodeAdded(node: Node): void {
    if (AudioStreamPlayer3D.is(node)) {
      const id = node.get_instance_id();
      if (!this.players.has(id)) this.players.set(id, new StockPlayer(node));
      this.due.add(id);
    } else if (AudioStreamPlayer.is(node)) {
      this.flats.set(node.get_instance_id(), { node });
      this.newFlats.add(node.get_instance_id());
    }
  }

  nodeRemoved(node: Node): void {
    if (AudioStreamPlayer3D.is(node)) {
      const id = node.get_instance_id();
      // One that is sounding is only paused, and may come back.
      if (!this.players.get(id)?.isSounding) this.forget(id);
      else this.playerWatch.set(id, this.players.get(id)?.probes(false) ?? []);
    } else if (AudioStreamPlayer.is(node)) {
      const id = node.get_instance_id();
      this.flats.get(id)?.joined?.release();
      this.flats.delete(id);
      this.flatWatch.delete(id);
    }
  }

  /** A player with a script can be played and stepped within one physics step, unseen. This catches it. */
  endFrame(): void {
    this.followFlats();
    if (!this.isOn) return;
    for (const id of this.playerWatch.sweep()) {
      const { node } = this.players.get(id) ?? {};
      if (node && isInTree(node) && node.is_physics_processing()) this.visit(id, false);
      else this.due.add(id);
    }
  }

  private step(): void {
    this.followFlats();
    const isOn = readSettings().adopt_players;
    if (isOn !== this.isOn) for (const id of this.players.keys()) this.due.add(id);
    if (!isOn && this.isOn) for (const id of [...this.players.keys()]) this.giveBack(id);
    this.isOn = isOn;
    const due = [...this.due];
    this.due.clear();
    if (!isOn) return;
    const ids = new Set([...due, ...this.playerWatch.sweep()]);
    // The stock player is silent where it finds no camera, and its gain depends on the speakers.
    const listener = runningRuntime()?.ears.node;
    const routedFor = `${listenerKey(listener)} ${AudioServer.get_speaker_mode()}`;
    const mustRoute = routedFor !== this.routedFor;
    this.routedFor = routedFor;
    for (const id of mustRoute ? [...this.players.keys()] : ids) attempt(() => this.visit(id, mustRoute));
    const running = runningRuntime();
    for (const id of [...this.held]) {
      if (!running?.hasTimeToStart(false) || running.wouldWaitForMixer()) break;
      if (running.hasTimeToStart(this.players.get(id)?.isLoop ?? false)) attempt(() => this.visit(id, false));
    }
  }

  private visit(id: InstanceId, mustRoute: boolean): void {
    const player = this.players.get(id);
    if (!player) return;
    const { node } = player;
    const isLeftOut = isInTree(node) && isOptedOut(node);
    const running = isLeftOut ? undefined : runtime();
    if (running) player.step(running, mustRoute && player.isSounding);
    else player.release();
    if (!isInTree(node) && !player.isSounding) this.forget(id);
    else this.playerWatch.set(id, player.probes(isInTree(node)));
    if (player.isHeld) this.held.add(id);
    else this.held.delete(id);
    if (!running || !isInTree(node)) return;
    // No getter says that one playback of several has ended. And `finished` may have played it again just now.
    const isPolyphonic = player.isSounding && node.get_max_polyphony() > 1;
    if (isPolyphonic || node.is_physics_processing_internal() || (player.isSounding && !node.is_playing()))
      this.due.add(id);
  }

  private giveBack(id: InstanceId): void {
    const player = this.players.get(id);
    player?.release();
    if (player && !isInTree(player.node)) this.forget(id);
  }

  private forget(id: InstanceId): void {
    this.players.get(id)?.release();
    this.players.delete(id);
    this.held.delete(id);
    this.playerWatch.delete(id);
  }

  private followFlats(): void {
    const ids = [...this.newFlats, ...this.flatWatch.sweep()];
    this.newFlats.clear();
    for (const id of ids) {
      const flat = this.flats.get(id);
      if (!flat) continue;
      const { node, joined } = flat;
      const running = node.get_meta(EXCITE_TAG, false) ? runtime() : undefined;
      if (running) joined?.followBus();
      else joined?.release();
      flat.joined = running && (joined ?? FlatPlayer.join(node, running));
      this.flatWatch.set(id, [[node, FLAT]]);
    }
  }
}
