// Adopts stock players: notices that one was told to play before Godot starts it, and hands its sound to the scheduler.
import type { Vector } from "../../acoustics/math/vector.ts";
import { getterCalls } from "../../bindings/change-watch.ts";
import { AudioServer, AudioStreamPlayer3D, type Node, Viewport } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import type { InstanceId } from "../../bindings/values.ts";
import { DenseSet, removeAt } from "../common/dense-set.ts";
import { isInTree } from "../common/nodes.ts";
import { editBuses } from "../mixer/private-buses.ts";
import { type LoudnessOrder, orderByLoudness } from "../playback/loudness-order.ts";
import { IN_THE_WORLD, playsWhilePaused } from "../playback/playback-flags.ts";
import { frameBudget } from "../runtime/frame-budget.ts";
import { type Runtime, runningRuntime, runtime } from "../runtime/runtime.ts";
import { pollSettings } from "../settings.ts";
import { MutedStarts } from "./muted-starts.ts";
import { PlayerWatch } from "./player-watch.ts";
import { ResumeHooks } from "./resume-hooks.ts";
import { StepGuards } from "./step-guards.ts";
import { StockPlayer, type StockPlayerOwner } from "./stock-player.ts";

/** A setter, which is sent to many nodes in one native call as the getters are. */
const HOLD = getterCalls(["set_physics_process_internal", false]);
/** In the order of `DistanceCurve`. */
const CURVE = getterCalls("get_attenuation_model", "get_volume_db", "get_unit_size", "get_max_distance");

const nodesOf = (players: StockPlayer[]) => players.map(({ node }) => node);

function rank(players: StockPlayer[], listener: Vector): LoudnessOrder {
  const nodes = nodesOf(players);
  return orderByLoudness(nodes, native.callGetters(nodes, CURVE), listener);
}

function listenerKey(listener: Node | undefined): string {
  if (!listener || !native.isAlive(listener)) return "";
  return `${listener.get_instance_id()} ${listener.get_viewport()?.get_camera_3d()?.get_instance_id()}`;
}

export class Adoption implements StockPlayerOwner {
  readonly classNames = [AudioStreamPlayer3D.className, Viewport.className];
  private readonly players = new Map<InstanceId, StockPlayer>();
  /** The players in the tree that are polled for a new play, and their nodes. */
  private readonly polled = new DenseSet<StockPlayer>();
  private readonly polledNodes: Node[] = [];
  private readonly watch = new PlayerWatch();
  private readonly guards = new StepGuards((player) => this.catchPlay(player));
  private readonly hooks = new ResumeHooks({
    unpausing: () => this.resume([...this.watch.parked], (node) => node.can_process() && !playsWhilePaused(node)),
    beforeDrawing: () => this.followResumes(),
  });
  private readonly mutedStarts = new MutedStarts();
  /** The players to update in the next physics step, even if no change has been seen. */
  private readonly due = new Set<StockPlayer>();
  private readonly blocked = new Set<StockPlayer>();
  /** The ids of those that have left the tree. */
  private readonly removed = new Map<StockPlayer, InstanceId>();
  private isOn = false;
  private hasNewPlayers = false;
  private routedFor = "";

  get stockPlayers(): number {
    return this.players.size;
  }

  nodeAdded(node: Node): void {
    this.mutedStarts.nodeAdded(node);
    if (!AudioStreamPlayer3D.is(node)) return;
    const id = node.get_instance_id();
    const player = this.players.get(id) ?? new StockPlayer(node, this);
    this.players.set(id, player);
    this.removed.delete(player);
    this.setPolled(player, true);
    // Its new ancestors may not opt out.
    player.isLeftAsStock = false;
    if (player.sound) this.due.add(player);
    this.hasNewPlayers = true;
  }

  nodeRemoved(node: Node): void {
    const id = AudioStreamPlayer3D.is(node) ? node.get_instance_id() : undefined;
    const player = id === undefined ? undefined : this.players.get(id);
    if (id === undefined || !player) return;
    this.setPolled(player, false);
    this.watch.delete(player);
    player.isLeftAsStock = false;
    // One that plays is only paused, and may come back.
    if (player.sound || player.isHeld) {
      this.removed.set(player, id);
      this.due.add(player);
    } else {
      this.players.delete(id);
      this.due.delete(player);
    }
  }

  noteChange(player: StockPlayer): void {
    this.due.add(player);
  }

  noteStart(player: StockPlayer): void {
    this.rewatch(player);
  }

  noteBlocked(player: StockPlayer): void {
    this.blocked.add(player);
  }

  /** First in each physics step. */
  step(): void {
    const isOn = pollSettings().adopt_players;
    if (isOn !== this.isOn) this.setEnabled(isOn);
    if (!isOn) return;
    // Starting the runtime now lets the level be read and traced before the first sound needs it.
    if (this.hasNewPlayers && !runningRuntime() && this.polled.items.some((player) => !player.isOptedOut)) runtime();
    this.hasNewPlayers = false;
    this.followListener();
    this.followResumes();
    this.followPlayers();
    if (this.watch.parked.size > 0) this.hooks.install();
    this.guards.poll();
    const { played, scripted } = this.readFlags();
    for (const player of scripted) if (!this.guards.has(player)) this.guards.add(player);
    this.hold([...this.unblock(), ...played]);
  }

  /** For what has been played since `step`, as by a handler of `finished`. */
  holdPlays(): void {
    if (this.isOn && this.polledNodes.length > 0) frameBudget.spend(() => this.hold(this.readFlags().played));
  }

  /** Call it as often as possible: a resumed player is not heard until this has run. */
  followResumes(): void {
    if (this.watch.parked.size > 0) this.resume(this.watch.pollParked(), (node) => node.is_playing());
  }

  close(): void {
    this.hooks.close();
    for (const { sound, node } of this.players.values()) if (sound && native.isAlive(node)) node.stop();
    this.setEnabled(false);
    this.players.clear();
  }

  private setEnabled(isOn: boolean): void {
    this.isOn = isOn;
    this.hasNewPlayers = isOn;
    this.guards.clear();
    for (const player of this.players.values()) {
      if (player.sound || player.isHeld) player.leaveAsStock();
      player.isLeftAsStock = false;
      this.watch.delete(player);
      this.setPolled(player, !this.removed.has(player));
    }
    for (const id of this.removed.values()) this.players.delete(id);
    for (const set of [this.removed, this.due, this.blocked]) set.clear();
  }

  /** All get their inlets before any gets its voice, which takes longer. */
  private resume(parked: StockPlayer[], plays: (node: AudioStreamPlayer3D) => boolean): void {
    const running = runningRuntime();
    const resumed = parked.filter((player) => player.canStep && plays(player.node));
    if (!running || resumed.length === 0) return;
    frameBudget.spend(() => {
      editBuses(() => {
        for (const player of resumed) player.resume();
      });
      for (const player of resumed) {
        this.watch.delete(player);
        this.due.add(player);
      }
      running.scheduler.resumeNow(resumed.flatMap(({ sound }) => sound ?? []));
    });
  }

  private setPolled(player: StockPlayer, isPolled: boolean): void {
    const index = isPolled ? this.polled.add(player) : this.polled.delete(player);
    if (isPolled) this.polledNodes[index] = player.node;
    else if (index >= 0) removeAt(this.polledNodes, index);
  }

  /** `play` turns on the player's own physics step. */
  private readFlags(): Record<"played" | "scripted", StockPlayer[]> {
    const { items } = this.polled;
    const [played, scripted] = [new Uint8Array(items.length), new Uint8Array(items.length)];
    native.readStepFlags(this.polledNodes, played, scripted);
    const select = (flags: Uint8Array) => {
      const selected: StockPlayer[] = [];
      for (let at = flags.indexOf(1); at >= 0; at = flags.indexOf(1, at + 1)) selected.push(items[at]);
      return selected;
    };
    return { played: select(played), scripted: select(scripted) };
  }

  /** Those that have been played while they could not start, and now can. */
  private unblock(): StockPlayer[] {
    const free = [...this.blocked].filter(
      ({ node }) =>
        !native.isAlive(node) || !node.has_stream_playback() || (node.is_inside_tree() && node.can_process()),
    );
    for (const player of free) {
      this.blocked.delete(player);
      player.isHeld = false;
      this.due.add(player);
    }
    return free.filter(({ node }) => isInTree(node));
  }

  /** Turns off these players' own physics step, so that Godot does not start them, and queues them. */
  private hold(played: StockPlayer[]): Runtime | undefined {
    if (played.length === 0) return undefined;
    const running = played.some((player) => runningRuntime() || !player.isOptedOut) ? runtime() : undefined;
    if (!running) {
      for (const player of played) player.leaveAsStock();
      return undefined;
    }
    native.callGetters(nodesOf(played), HOLD);
    const fresh: StockPlayer[] = [];
    for (const player of played) {
      if ((!player.isHeld || player.runsMuted) && !player.isLeftAsStock) fresh.push(player);
      player.runsMuted = false;
      if (player.isLeftAsStock) player.leaveAsStock();
      else player.isHeld = true;
    }
    running.follow();
    const { queue, listener } = running.scheduler;
    queue.addAll(IN_THE_WORLD.kind, fresh, rank, listener, (left) => {
      // From here on the mixer is slow, and holds its lock for long.
      running.output.inlets.prepare();
      this.mutedStarts.start(left);
    });
    return running;
  }

  /** Stock would start it in this step, so it is not left for the next. */
  private catchPlay(player: StockPlayer): void {
    const { node } = player;
    if (player.isLeftAsStock || !native.isAlive(node) || !node.is_physics_processing_internal()) return;
    if (!this.isOn || !node.is_inside_tree()) return;
    frameBudget.spend(() => this.hold([player])?.scheduler.startQueued());
  }

  /** The stock player is silent where it finds no camera, and its gain depends on the speakers. */
  private followListener(): void {
    const routedFor = `${listenerKey(runningRuntime()?.listenerPose.node)} ${AudioServer.get_speaker_mode()}`;
    if (routedFor === this.routedFor) return;
    this.routedFor = routedFor;
    for (const player of this.players.values()) {
      if (!player.sound?.input.isSent && !player.sound?.input.isParked) continue;
      player.sound.input.isRouted = false;
      this.due.add(player);
    }
  }

  private followPlayers(): void {
    const changed = new Set([...this.due, ...this.watch.poll()]);
    this.due.clear();
    for (const player of changed) attempt(() => this.followPlayer(player));
  }

  private followPlayer(player: StockPlayer): void {
    const { node } = player;
    if (player.sound) player.follow();
    if (player.isLeftAsStock) {
      const playsOn = isInTree(node) && node.is_physics_processing_internal();
      player.isLeftAsStock = playsOn && (player.isOptedOut || player.isMusic);
    }
    this.rewatch(player);
  }

  private rewatch(player: StockPlayer): void {
    const { node, sound } = player;
    // It has been forgotten in its own step, by a handler of `finished`.
    if (native.isAlive(node) && this.players.get(node.get_instance_id()) !== player) return;
    const removedId = this.removed.get(player);
    if (removedId !== undefined && !sound && !player.isHeld) {
      this.players.delete(removedId);
      this.removed.delete(player);
    }
    this.setPolled(player, isInTree(node) && !player.isLeftAsStock);
    this.watch.set(player);
    if (!sound || sound.isPaused || !isInTree(node) || (sound.isLoop && !sound.voice)) return;
    // No getter says that one playback of several has ended. And this one may have ended just now.
    if (node.get_max_polyphony() > 1 || !node.is_playing()) this.due.add(player);
  }
}
