// The sounds of `Earshot.play`, which have no node.
import { IDENTITY, type Vector } from "../../acoustics/vector.ts";
import { warnOnce } from "../bridge/log.ts";
import { suggestion } from "../checks.ts";
import type { AudioStream } from "../generated/godot.ts";
import { type Character, DEFAULT_CHARACTER, refusalOf } from "./character.ts";
import { isLoop, Sound } from "./sound.ts";

const DEFAULTS: Record<string, unknown> = { ...DEFAULT_CHARACTER, bus: "Master", from_position: 0 };

function checkedOptions(options: Record<string, unknown>): Character & { bus: string; from_position: number } {
  const checked = { ...DEFAULTS };
  for (const [name, value] of Object.entries(options)) {
    const refusal = !Object.hasOwn(DEFAULTS, name)
      ? `There is no such option. ${suggestion(name, Object.keys(DEFAULTS))}`
      : typeof value === typeof DEFAULTS[name]
        ? refusalOf(name as keyof Character, value)
        : `It must be a ${typeof DEFAULTS[name]}.`;
    if (refusal) warnOnce(`Earshot.play: ${name} cannot be ${JSON.stringify(value)}. ${refusal} It is left out.`);
    else checked[name] = value;
  }
  return checked as ReturnType<typeof checkedOptions>;
}

export class Shots {
  private readonly playing = new Map<number, Sound>();
  private nextId = 1;
  private isPaused = false;

  constructor(private readonly start: (sound: Sound) => void) {}

  /** Returns 0 where nothing plays. */
  play(stream: AudioStream, position: Vector, options: Record<string, unknown>): number {
    const playback = stream.instantiate_playback();
    if (!playback) return 0;
    const { bus, from_position: fromSeconds, ...character } = checkedOptions(options);
    const id = this.nextId++;
    const placed = { ...IDENTITY, origin: position };
    const emitter = { character, busName: bus, placement: () => placed, soundEnded: () => this.playing.delete(id) };
    const sound = new Sound(emitter, playback, isLoop(stream));
    playback.start(fromSeconds);
    sound.setPaused(this.isPaused);
    this.playing.set(id, sound);
    this.start(sound);
    return this.playing.has(id) ? id : 0;
  }

  isPlaying(id: number): boolean {
    return this.playing.has(id);
  }

  stop(id: number): void {
    this.playing.get(id)?.stop();
    this.playing.delete(id);
  }

  /** They pause with the tree. */
  setPaused(isPaused: boolean): void {
    if (isPaused === this.isPaused) return;
    this.isPaused = isPaused;
    for (const sound of this.playing.values()) sound.setPaused(isPaused);
  }
}
