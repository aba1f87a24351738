// The sounds that wait for a physics step to start in. The loudest go first, and no one-shot waits long.
import type { Vector } from "../../acoustics/math/vector.ts";
import { Engine } from "../../bindings/generated/godot.ts";
import { attempt } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import type { Kind } from "../../shared/sound-kinds.ts";
import { frameBudget, LIMITS_MS } from "../runtime/frame-budget.ts";
import { type LoudnessOrder, LoudnessRanking } from "./loudness-order.ts";
import type { Sound } from "./sound.ts";

/**
 * From the call of `play`. A one-shot that would be later starts now, however full the frame is. Chosen by hand: less
 * makes long frames, and more lets sound lag behind the picture.
 */
const DEADLINE_MS = 45;
/**
 * Starting sounds without a voice gets this share of the oldest one's wait as extra time, up to `MAX_CATCH_UP_MS`, so
 * that the queue always drains. Chosen by hand: more drains it sooner, in longer frames.
 */
const CATCH_UP_SHARE = 0.03;
const MAX_CATCH_UP_MS = 50;
/**
 * Waiting sounds are sorted again this often, since the listener may move. Chosen by hand: each sort reads all their
 * positions.
 */
const RERANK_MS = 80;
/** Godot decodes about this many in real time. More would delay the nearest loops, while those wait for the level. */
const MIXER_PLAYBACKS = 2000;
/**
 * Audio blocks after which a loop has its voice and its first tick, and is in the output. Chosen by hand: more delays
 * the rest of a large crowd.
 */
const HEARD_BLOCKS = 16;

/** A play whose sound is made only when its turn comes. */
export interface Play {
  /** As a loop can. */
  readonly canWait: boolean;
  /** Undefined where it has been stopped in the meantime. */
  take(): Sound | undefined;
}

export interface QueueHost {
  /** No loop gets a voice until the level has been read. */
  readonly awaitsLevel: boolean;
  /** How many of a kind's loudest may yet win a voice, once walls are counted. */
  maxContenders(kind: Kind | undefined): number;
  hasTimeToStart(isLoop: boolean): boolean;
  mayVoiceLoop(): boolean;
  contend(sound: Sound): void;
  startUnheard(sound: Sound): void;
}

/** The listener is in units. */
type Rank<Some extends Play> = (plays: Some[], listener: Vector) => LoudnessOrder;

interface Batch {
  /** The loudest last. */
  plays: Play[];
  rank: Rank<Play>;
  sinceMs: number;
  rankedMs: number;
  /** Undefined once it has been called. */
  startMuted?(plays: Play[]): void;
}

function rankSounds(sounds: Sound[], listener: Vector): LoudnessOrder {
  const ranking = new LoudnessRanking();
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

  constructor(private readonly host: QueueHost) {}

  /** Those that may get a voice, and have not started yet. */
  get contenders(): number {
    return this.oneShots.length + this.loops.length;
  }

  get hasArrivals(): boolean {
    return this.arrivals.size > 0;
  }

  add(sound: Sound): void {
    const sounds = this.arrivals.get(sound.flags.kind) ?? new Set();
    this.arrivals.set(sound.flags.kind, sounds);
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
    const sinceMs = frameBudget.nowMs();
    const { order, inRange } = rank(all, listener);
    const plays: Play[] = quietestFirst(all, order);
    for (let count = kind ? Math.min(inRange, this.host.maxContenders(kind)) : all.length; count > 0; count--) {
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
    const { host, oneShots, loops } = this;
    const nowMs = frameBudget.nowMs();
    for (const batch of this.unheard) if (nowMs - batch.rankedMs > RERANK_MS) this.rerank(batch, listener, nowMs);
    const contend = (sound: Sound) => host.contend(sound);
    while (oneShots.length > 0) {
      const isLastChance = nowMs - oneShots[0].sinceMs + 2 * gapMs > DEADLINE_MS;
      if (!isLastChance && !host.hasTimeToStart(false)) break;
      this.start(oneShots.shift()?.play as Play, contend);
    }
    while (loops.length > 0 && host.mayVoiceLoop()) this.start(loops.shift() as Play, contend);
    // The others start now too, which keeps them in step, and get their voices in the next frames.
    while (loops.length > 0) this.start(loops.shift() as Play, (sound) => host.startUnheard(sound));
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
    const { unheard, host } = this;
    if (unheard.length === 0) return;
    // A long frame has several physics steps, which share the time.
    const frame = Engine.get_process_frames();
    if (frame !== this.unheardTime?.frame) {
      const catchUpMs = Math.min(CATCH_UP_SHARE * (nowMs - unheard[0].sinceMs), MAX_CATCH_UP_MS);
      this.unheardTime = { frame, isLeft: frameBudget.timer(LIMITS_MS.startingUnheard + catchUpMs) };
    }
    while (unheard.length > 0 && this.unheardTime.isLeft()) {
      const batch = unheard[0];
      const play = batch.plays.pop() as Play;
      if (batch.plays.length === 0) unheard.shift();
      this.start(play, (sound) => host.startUnheard(sound));
    }
  }

  private startMuted(): void {
    const block = native.currentBlock();
    if (this.host.awaitsLevel) this.heardAtBlock = Infinity;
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
