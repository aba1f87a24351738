// The sounds of `Earshot.play` and `Earshot.emit`, which have an id and no player node.

import { IDENTITY, type Transform, type Vector } from "../../acoustics/math/vector.ts";
import type { AudioStream, Node3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { levelSpace } from "../common/level-space.ts";
import { isInTree } from "../common/nodes.ts";
import { IN_THE_WORLD, type PlaybackFlags } from "./playback-flags.ts";
import { Sound, type SoundInput } from "./sound.ts";
import { DEFAULT_PARAMETERS, refusalOf, type SourceParameters } from "./source-parameters.ts";
import { secondsOf } from "./stream-info.ts";
import { startStream } from "./stream-input.ts";

export interface NodelessSound {
  input: SoundInput;
  seconds: number;
  parameters: SourceParameters;
  busName: string;
  flags: PlaybackFlags;
  /** In the game's units, not metres. Undefined while it is nowhere. */
  placement(): Transform | undefined;
  /** A loop ends when this leaves the tree. */
  node?: Node3D;
  event?: string;
}

const DEFAULTS: Record<string, unknown> = { ...DEFAULT_PARAMETERS, bus: "Master", from_position: 0 };

function checkedOptions(options: Record<string, unknown>): SourceParameters & { bus: string; from_position: number } {
  const checked = { ...DEFAULTS };
  for (const [name, value] of Object.entries(options)) {
    const refusal = !Object.hasOwn(DEFAULTS, name)
      ? `There is no such option. ${suggestion(name, Object.keys(DEFAULTS))}`
      : typeof value === typeof DEFAULTS[name]
        ? refusalOf(name as keyof SourceParameters, value)
        : `It must be a ${typeof DEFAULTS[name]}.`;
    if (refusal) warnOnce(`Earshot.play: ${name} cannot be ${String(value)}. ${refusal} It is left out.`);
    else checked[name] = value;
  }
  return checked as ReturnType<typeof checkedOptions>;
}

/** It keeps its place on the node, and stays where it was in the level once that is gone. */
export function placementOf(position: Vector, node?: Node3D): () => Transform {
  let placed = { ...IDENTITY, origin: position };
  let { offset } = levelSpace;
  const local = node && isInTree(node) ? node.to_local(position) : undefined;
  return () => {
    if (node && local && isInTree(node)) placed = { ...IDENTITY, origin: node.to_global(local) };
    else if (offset !== levelSpace.offset) placed = { ...IDENTITY, origin: levelSpace.carried(placed.origin, offset) };
    offset = levelSpace.offset;
    return placed;
  };
}

export class NodelessSounds {
  private readonly playing = new Map<number, Sound>();
  private readonly loopNodes = new Map<number, Node3D>();
  private nextId = 1;

  constructor(private readonly start: (sound: Sound) => void) {}

  newId(): number {
    return this.nextId++;
  }

  begin(id: number, { input, seconds, flags, ...emitter }: NodelessSound): void {
    const end = () => this.forget(id);
    const sound = new Sound(
      { ...emitter, flags: () => flags, soundEnded: end, soundStolen: end, reportsChanges: true },
      input,
      seconds,
    );
    this.playing.set(id, sound);
    if (emitter.node && sound.isLoop) this.loopNodes.set(id, emitter.node);
    this.start(sound);
  }

  /** Returns 0 where nothing plays. */
  play(stream: AudioStream, position: Vector, options: Record<string, unknown>): number {
    const { bus, from_position: fromSeconds, ...parameters } = checkedOptions(options);
    const input = startStream(stream, fromSeconds);
    if (!input) return 0;
    const id = this.newId();
    const placement = placementOf(position);
    this.begin(id, { input, seconds: secondsOf(stream), parameters, busName: bus, flags: IN_THE_WORLD, placement });
    return id;
  }

  isPlaying(id: number): boolean {
    return this.playing.has(id);
  }

  stop(id: number): void {
    this.playing.get(id)?.stop();
    this.forget(id);
  }

  stopAll(): void {
    for (const [id, sound] of this.playing) if (!sound.flags.isOutsideWorld) this.stop(id);
  }

  /** Each frame. */
  follow(): void {
    for (const [id, node] of this.loopNodes) if (!isInTree(node)) this.stop(id);
  }

  private forget(id: number): void {
    this.playing.delete(id);
    this.loopNodes.delete(id);
  }
}
