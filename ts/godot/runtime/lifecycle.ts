// The life of a running game, from its start to its end. None of it runs in the editor.

import { prototypeOf } from "../../bindings/engine-classes.ts";
import { AudioServer, type Node, OS } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import { Adoption } from "../adoption/adoption.ts";
import { FlatPlayers } from "../adoption/flat-players.ts";
import { forgetRedirectArea } from "../adoption/redirect-area.ts";
import { closeEvents, runningEvents } from "../events/event-system.ts";
import { volumes } from "../events/volume-groups.ts";
import { prepareRenderer } from "../mixer/create-renderer.ts";
import { listenForSettings, readSettings } from "../settings.ts";
import { frameBudget } from "./frame-budget.ts";
import { NothingToDoWarning } from "./nothing-to-do-warning.ts";
import { closeRuntime, runningRuntime, sceneTree } from "./runtime.ts";
import { keepStepping, type StepWork, stopStepping } from "./step-node.ts";
import { watchTree } from "./tree-watch.ts";

/** Binding their methods takes milliseconds, which the first sound's frame should not pay. */
const LARGE_CLASSES = [
  "RenderingServer",
  "AudioServer",
  "AudioStreamPlayer",
  "RayCast3D",
  "Camera3D",
  "StaticBody3D",
  "RigidBody3D",
  "CharacterBody3D",
  "MeshInstance3D",
  "CSGShape3D",
  "GridMap",
];

interface Game {
  adoption: Adoption;
  flatPlayers: FlatPlayers;
  nothingToDo: NothingToDoWarning;
  root: Node;
  closers: (() => void)[];
}

let game: Game | undefined;

const STEP_WORK: StepWork = {
  first: () =>
    frameBudget.spend(() => {
      attempt(() => game?.flatPlayers.follow());
      attempt(() => game?.adoption.step());
      runningRuntime()?.scheduler.takeArrivals();
    }),
  beforeNodes: () => game?.adoption.holdPlays(),
  afterNodes() {
    attempt(() => frameBudget.spend(() => runningRuntime()?.step()));
    game?.adoption.holdPlays();
  },
};

export function startGame(): void {
  const found = game ? undefined : sceneTree();
  if (!found) return;
  const { tree, root } = found;
  const [adoption, flatPlayers] = [new Adoption(), new FlatPlayers()];
  const closers = [
    listenForSettings(),
    watchTree(tree, root, [adoption, flatPlayers]),
    () => adoption.close(),
    () => flatPlayers.close(),
    stopStepping,
    forgetRedirectArea,
  ];
  game = { adoption, flatPlayers, nothingToDo: new NothingToDoWarning(), root, closers };
  keepStepping(root, STEP_WORK);
  attempt(() => volumes.load());
  if (!runningRuntime()) prepareRenderer(readSettings());
  for (const className of LARGE_CLASSES) prototypeOf(className);
}

export function endFrame(): void {
  if (!game) return;
  const { adoption, flatPlayers, nothingToDo, root } = game;
  attempt(() => keepStepping(root, STEP_WORK));
  attempt(() => adoption.followResumes());
  attempt(() => frameBudget.spend(() => flatPlayers.follow()));
  attempt(() => volumes.followBuses());
  attempt(() => runningEvents()?.endFrame());
  attempt(() => runningRuntime()?.endFrame());
  nothingToDo.check(root, adoption.stockPlayers);
  frameBudget.endFrame();
}

/** Godot reports as leaked every playback that its mixer has not yet seen stopped. */
function waitForMixer(): void {
  /** A mix that is under way may have missed the stop, so a second is waited for. */
  const MIXES = 2;
  /** Chosen by hand: it bounds how long quitting waits for a driver that does not mix. */
  const TIMEOUT_MS = 400;
  let sinceSeconds = AudioServer.get_time_since_last_mix();
  for (let mixes = 0, waitedMs = 0; mixes < MIXES && waitedMs < TIMEOUT_MS; waitedMs++) {
    OS.delay_msec(1);
    const before = sinceSeconds;
    sinceSeconds = AudioServer.get_time_since_last_mix();
    if (sinceSeconds < before) mixes++;
  }
}

export function endGame(): void {
  const ending = game;
  game = undefined;
  const hasPlayed = runningRuntime() !== undefined;
  for (const close of ending?.closers ?? []) attempt(close);
  attempt(closeEvents);
  closeRuntime();
  if (hasPlayed && !frameBudget.isRepeatable) waitForMixer();
}
