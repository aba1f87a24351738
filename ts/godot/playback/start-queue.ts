// The sounds that wait for a physics step to start in. The loudest go first, and no one-shot waits long.
import type { Vector } from "../../acoustics/math/vector.ts";
import { Engine } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import type { Kind } from "../../shared/sound-kinds.ts";
import { budget, LIMITS_MS } from "../runtime/frame-budget.ts";
import { type LevelOrder, Ranking } from "./loudness-order.ts";
import type { Sound } from "./sound.ts";

/** From the call of `play`. A one-shot that would be later starts now, however full the frame is. */
const DEADLINE_MS = 45;
/** Those that start without a voice get this share of the oldest one's wait on top, so that no queue can last. */
const CATCH_UP_SHARE = 0.03;
const MOST_CATCH_UP_MS = 50;
/** Meanwhile the listener may move, so they are put in order again this often. */
const RERANK_MS = 80;
/** Godot decodes about this many in real time. More would delay the nearest loops, while those wait for the level. */
const MIXER_PLAYBACKS = 2000;
/** By then a loop has its voice and its first tick, and is in the output. */
const HEARD_BLOCKS = 16;

/** A play whose sound is made only when its turn comes. */
export interface Play {
  /** As a loop can. */
  readonly canWait: boolean;
  /** Undefined where it has been stopped in the meantime. */
  take(): Sound | undefined;
}

export interface Starter {
  /** No loop gets a voice until the level has been read. */
  readonly awaitsLevel: boolean;
  /** How many of a kind's loudest may yet win a voice, once walls are counted. */
  mostContenders(kind: Kind | undefined): number;
  hasTimeToStart(isLoop: boolean): boolean;
  mayVoiceLoop(): boolean;
  contend(sound: Sound): void;
  startUnheard(sound: Sound): void;
}

/** The listener is in units. */
type Rank<Some extends Play> = (plays: Some[], listener: Vector) => LevelOrder;

interface Batch {
  /** The loudest last. */
  plays: Play[];
  rank: Rank<Play>;
  sinceMs: number;
  rankedMs: number;
  /** Undefined once it has been called. */
  startMuted?(plays: Play[]): void;
}

function rankSounds(sounds: Sound[], listener: Vector): LevelOrder {
  const ranking = new Ranking();
  for (const sound of sounds) ranking.set(sound);
  return ranking.order(listener);
}

function quietestFirst<Some>(plays: Some[], order: Int32Array): Some[] {
  const sorted = new Array<Some>(order.length);
  for (let at = 0; at < order.length; at++) sorted[at] = plays[order[order.length - 1 - at]];
  return sorted;
}

export class StartQueue {
  size = 0;
  private arrivals = new Map<Kind | undefined, Set<Sound>>();
  private readonly oneShots: { play: Play; sinceMs: number }[] = [];
  private readonly loops: Play[] = [];
  private readonly unheard: Batch[] = [];
  private unheardTime?: { frame: number; isLeft(): boolean };
  /** By this block, the loops that waited for the level are heard. */
  private heardAtBlock = 0;

  constructor(private readonly starter: Starter) {}

  /** Those that may get a voice, and have not started yet. */
  get contenders(): number {
    return this.oneShots.length + this.loops.length;
  }

  get hasArrivals(): boolean {
    return this.arrivals.size > 0;
  }

  add(sound: Sound): void {
    const sounds = this.arrivals.get(sound.manner.kind) ?? new Set();
    this.arrivals.set(sound.manner.kind, sounds);
    if (!sounds.has(sound)) this.size++;
    sounds.add(sound);
  }

  /** In a physics step, for plays of one kind. `startMuted` gets those for which that step has no time. */
  addAll<Some extends Play>(
    kind: Kind | undefined,
    all: Some[],
    rank: Rank<Some>,
    listener: Vector,
    startMuted?: (plays: Some[]) => void,
  ): void {
    const sinceMs = native.milliseconds();
    const { order, inRange } = rank(all, listener);
    const plays: Play[] = quietestFirst(all, order);
    for (let count = kind ? Math.min(inRange, this.starter.mostContenders(kind)) : all.length; count > 0; count--) {
      const play = plays.pop() as Play;
      if (play.canWait) this.loops.push(play);
      else this.oneShots.push({ play, sinceMs });
    }
    if (plays.length > 0)
      this.unheard.push({ plays, rank: rank as Rank<Play>, sinceMs, rankedMs: sinceMs, startMuted });
    this.size += all.length;
  }

  /** In a physics step. The listener is in units, and `gapMs` is the time from one such step to the next. */
  work(listener: Vector, gapMs: number): void {
    const { starter, oneShots, loops } = this;
    const nowMs = native.milliseconds();
    for (const batch of this.unheard) if (nowMs - batch.rankedMs > RERANK_MS) this.rerank(batch, listener, nowMs);
    const contend = (sound: Sound) => starter.contend(sound);
    while (oneShots.length > 0) {
      const isLastChance = nowMs - oneShots[0].sinceMs + 2 * gapMs > DEADLINE_MS;
      if (!isLastChance && !starter.hasTimeToStart(false)) break;
      this.start(oneShots.shift()?.play as Play, contend);
    }
    while (loops.length > 0 && starter.mayVoiceLoop()) this.start(loops.shift() as Play, contend);
    // The others start now too, which keeps them in step, and get their voices in the next frames.
    while (loops.length > 0) this.start(loops.shift() as Play, (sound) => starter.startUnheard(sound));
    this.startUnheard(nowMs);
    this.startMuted();
  }

  /** Only those that it has put in order can start. */
  orderArrivals(listener: Vector): void {
    const { arrivals } = this;
    this.arrivals = new Map();
    for (const [kind, sounds] of arrivals) {
      this.size -= sounds.size;
      this.addAll(kind, [...sounds], rankSounds, listener);
    }
  }

  private rerank(batch: Batch, listener: Vector, nowMs: number): void {
    batch.plays = quietestFirst(batch.plays, batch.rank(batch.plays, listener).order);
    batch.rankedMs = nowMs;
  }

  private startUnheard(nowMs: number): void {
    const { unheard, starter } = this;
    if (unheard.length === 0) return;
    // A long frame has several physics steps, which share the time.
    const frame = Engine.get_process_frames();
    if (frame !== this.unheardTime?.frame) {
      const catchUpMs = Math.min(CATCH_UP_SHARE * (nowMs - unheard[0].sinceMs), MOST_CATCH_UP_MS);
      this.unheardTime = { frame, isLeft: budget.timer(LIMITS_MS.startingUnheard + catchUpMs) };
    }
    while (unheard.length > 0 && this.unheardTime.isLeft()) {
      const batch = unheard[0];
      const play = batch.plays.pop() as Play;
      if (batch.plays.length === 0) unheard.shift();
      this.start(play, (sound) => starter.startUnheard(sound));
    }
  }

  private startMuted(): void {
    const block = native.currentBlock();
    if (this.starter.awaitsLevel) this.heardAtBlock = Infinity;
    else this.heardAtBlock = Math.min(this.heardAtBlock, block + HEARD_BLOCKS);
    for (const batch of this.unheard) {
      const { plays, startMuted } = batch;
      if (!startMuted || (plays.length > MIXER_PLAYBACKS && block < this.heardAtBlock)) continue;
      batch.startMuted = undefined;
      attempt(() => startMuted(plays));
    }
  }

  private start(play: Play, begin: (sound: Sound) => void): void {
    this.size--;
    attempt(() => {
      const sound = play.take();
      if (sound) begin(sound);
    });
  }
}
