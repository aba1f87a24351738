// The voice budget: decides which sounds have a voice, by how audible each is in the level. The rules for how many of
// each kind may play, and which kind wins, need no Godot and are in ts/events/voice-allocator.ts.

import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import { distance, type Vector, ZERO } from "../../acoustics/math/vector.ts";
import { AudioServer } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { SpatialCache } from "../../events/spatial-cache.ts";
import { VoiceAllocator } from "../../events/voice-allocator.ts";
import { BLOCK_FRAMES } from "../../shared/constants.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { DEFAULT_LIMITS, type Kind } from "../../shared/sound-kinds.ts";
import { levelSpace } from "../common/level-space.ts";
import { LoudnessRanking } from "./loudness-order.ts";
import type { Sound } from "./sound.ts";
import { amplitudeInOpen, type SourceParameters } from "./source-parameters.ts";
import { limitsOf } from "./voice-limits.ts";

/**
 * The time between reviews of who has a voice. Chosen by hand: less costs rays, and more gives an approaching loop its
 * voice later.
 */
const REVIEW_SECONDS = 0.1;
/**
 * Walls may hide the sounds that are loudest in the open, so this many times a kind's ceiling are measured with rays.
 * Chosen by hand: more find an audible sound sooner, and cost rays.
 */
const CONTENDERS_PER_VOICE = 2;
/**
 * A stream that the game feeds gives up its voice after this much silence. Chosen by hand: less frees voices sooner,
 * and solves the sound again more often.
 */
const IDLE_SECONDS = 1;
/**
 * A one-shot that still plays this long after its stream's end counts as a loop. Chosen by hand: less would mistake a
 * late start for one.
 */
const OVERRUN_SECONDS = 0.25;
/**
 * A sound keeps its voice through a shorter pause, unless another needs it. Chosen by hand: more holds voices and buses
 * for longer, and less restarts them more often.
 */
const PAUSE_SECONDS = 0.2;
/**
 * Each review also measures this many of the quieter sounds, in turn, since walls may hide all the louder ones. Chosen
 * by hand: more find them sooner, and cost rays.
 */
const FURTHER_CONTENDERS = 32;
/**
 * A one-shot counts for less as it runs out, down to this share. Chosen by hand: less lets new sounds cut off old ones
 * sooner.
 */
const MIN_REMAINING_SHARE = 0.1;

/**
 * A flat sound counts as this near, so that no other of its loudness outranks it. Chosen by hand: nearer than other
 * sources usually get.
 */
const OWN_METRES = 0.1;

/** For a sound that has been silent since that block. */
export function isIdleSince(block: number): boolean {
  return (native.currentBlock() - block) * BLOCK_FRAMES >= IDLE_SECONDS * AudioServer.get_mix_rate();
}

class Claim {
  measured?: { audibility: number; seconds: number };
  /** The block in which it got its voice, or was last paused. */
  sinceBlock = 0;
  pausedSeconds?: number;

  constructor(
    readonly sound: Sound,
    readonly kind: Kind,
    readonly sinceSeconds: number,
  ) {}

  get resumes(): boolean {
    return this.sound.resumes;
  }
}

export interface VoiceActions {
  voice(sound: Sound): void;
  silence(sound: Sound): void;
  idle(sound: Sound): void;
}

export class VoiceBudget {
  readonly allocator: VoiceAllocator<Claim>;
  private readonly occlusion: SpatialCache;
  private readonly claims = new Map<Sound, Claim>();
  /** By kind, the sounds that wait for a voice and are not paused. */
  private readonly rankings = new Map<Kind, LoudnessRanking>();
  /** By kind, where in the ranking the next `FURTHER_CONTENDERS` begin. */
  private readonly scanOffsets = new Map<Kind, number>();
  /** One-shots that have lost, and do not come back. */
  private readonly lost = new Set<Claim>();
  private unitsPerMetre = 1;
  private listener = ZERO;
  private seconds = 0;
  private isTreePaused = false;
  private reviewedSeconds = 0;

  /** `shareHeard` takes metres, and gives undefined while there is no time for it. */
  constructor(
    shareHeard: (point: Vector) => number | undefined,
    private readonly actions: VoiceActions,
  ) {
    this.occlusion = new SpatialCache(shareHeard);
    this.allocator = new VoiceAllocator(DEFAULT_LIMITS, {
      audibilityOf: (claim) => this.cachedAudibility(claim),
      silence: (claim) => this.silence(claim),
      revive: (claim) => {
        this.noteVoiced(claim);
        actions.voice(claim.sound);
      },
    });
  }

  takeSettings(settings: Settings): void {
    this.unitsPerMetre = settings.units_per_metre;
    this.allocator.limits = limitsOf(settings);
  }

  /** The listener is in metres. */
  advance(seconds: number, listener: Vector, isTreePaused: boolean): void {
    this.isTreePaused = isTreePaused;
    this.seconds = seconds;
    this.listener = listener;
    this.occlusion.advance(seconds, listener);
  }

  get isReviewDue(): boolean {
    return this.claims.size > 0 && this.seconds - this.reviewedSeconds >= REVIEW_SECONDS;
  }

  maxContenders(kind: Kind | undefined): number {
    const { pool, kinds } = this.allocator.limits;
    return kind ? CONTENDERS_PER_VOICE * Math.min(kinds[kind].ceiling, kind === "menu" ? Infinity : pool) : Infinity;
  }

  /** In a physics step. Voices go from the sounds that cannot be heard to those that can, while there is time. */
  review(hasTime: () => boolean): void {
    if (!this.isReviewDue) return;
    this.reviewedSeconds = this.seconds;
    const claims = this.allocator.soundingClaims();
    const { seconds, isTreePaused } = this;
    for (let index = 0; index < claims.length; index++) {
      const claim = claims[index];
      const { sound } = claim;
      sound.hasOverrun ||= seconds - claim.sinceSeconds > sound.seconds + OVERRUN_SECONDS;
      // Most sounds, in most reviews, need no more than this.
      if (!(sound.isPaused || isTreePaused || sound.input.isGameFed || sound.emitter?.parameters.max_distance))
        claim.pausedSeconds = undefined;
      else if (this.claims.has(sound)) this.reviewVoiced(claim);
    }
    for (const claim of this.lost) if (this.noteOverrun(claim)) this.restClaim(claim);
    const mayVoice = hasTime();
    if (!this.allocator.review(mayVoice ? this.contenders() : [], hasTime) || !mayVoice) this.reviewSoon();
  }

  /** Whether it has a voice. */
  admit(sound: Sound): boolean {
    const claim = this.claim(sound);
    if (!claim) return true;
    if (this.cannotBeHeard(sound)) this.restClaim(claim);
    else if (this.allocator.admit(claim)) return this.noteVoiced(claim);
    else this.noteLoss(claim);
    return false;
  }

  /** For a sound that starts unheard, without competing for a voice. */
  rest(sound: Sound): void {
    const claim = this.claim(sound);
    if (!claim) return;
    if (claim.resumes || this.cannotBeHeard(sound)) this.restClaim(claim);
    else this.noteLoss(claim);
    this.reviewSoon();
  }

  /** Whether it waits for a voice. */
  isResting(sound: Sound): boolean {
    const claim = this.claims.get(sound);
    return claim !== undefined && this.allocator.isResting(claim);
  }

  /** For a sound that has changed. */
  follow(sound: Sound): void {
    const claim = this.claims.get(sound);
    if (!claim || !this.allocator.isResting(claim)) return;
    const ranking = this.rankings.get(claim.kind) ?? new LoudnessRanking();
    this.rankings.set(claim.kind, ranking);
    const before = ranking.all.length;
    if (sound.isPaused) ranking.delete(sound);
    else ranking.set(sound);
    if (ranking.all.length > before && !sound.voice) this.reviewSoon();
  }

  release(sound: Sound): void {
    const claim = this.claims.get(sound);
    if (!claim) return;
    this.claims.delete(sound);
    this.lost.delete(claim);
    this.rankings.get(claim.kind)?.delete(sound);
    this.allocator.release(claim);
  }

  /** An upper bound of `audibilityAt`, from the cached occlusion. It is called hundreds of times a frame. */
  estimateAt(sound: Pick<SourceParameters, "volume_db" | "unit_size">, position: Vector): number {
    const point = levelSpace.pointOf(position, this.unitsPerMetre);
    const { listener } = this;
    const x = point.x - listener.x;
    const y = point.y - listener.y;
    const z = point.z - listener.z;
    const size = sound.unit_size / this.unitsPerMetre;
    return (
      (10 ** (sound.volume_db / 10) * size * size * (this.occlusion.lastKnownAt(point) ?? 1)) /
      (x * x + y * y + z * z + 1e-9)
    );
  }

  /** Of a sound at a point in units, or of a flat one. */
  audibilityAt(parameters: SourceParameters, position: Vector | undefined): number {
    if (!position)
      return ((amplitudeOfDb(parameters.volume_db) * parameters.unit_size) / (OWN_METRES * this.unitsPerMetre)) ** 2;
    const point = levelSpace.pointOf(position, this.unitsPerMetre);
    const open = amplitudeInOpen(parameters, distance(point, this.listener) * this.unitsPerMetre);
    if (!(open > 0)) return 0;
    const share = this.occlusion.at(point) ?? 1;
    return open * open * share ** parameters.occlusion_strength;
  }

  private cachedAudibility(claim: Claim): number {
    if (claim.measured?.seconds !== this.seconds)
      claim.measured = { audibility: this.measure(claim), seconds: this.seconds };
    return claim.measured.audibility;
  }

  private measure({ sound, sinceSeconds }: Claim): number {
    const { emitter, flags } = sound;
    const position = flags.isFlat ? undefined : emitter?.placement()?.origin;
    if (!emitter || sound.isPaused || this.isFrozen(sound) || !(position || flags.isFlat)) return 0;
    const isEndless = sound.isLoop || sound.hasOverrun;
    const left = isEndless ? 1 : Math.max(1 - (this.seconds - sinceSeconds) / sound.seconds || 0, MIN_REMAINING_SHARE);
    return this.audibilityAt(emitter.parameters, position) * left;
  }

  private reviewSoon(): void {
    this.reviewedSeconds = -Infinity;
  }

  private claim(sound: Sound): Claim | undefined {
    const { kind } = sound.flags;
    this.release(sound);
    const claim = kind && new Claim(sound, kind, this.seconds);
    if (claim) this.claims.set(sound, claim);
    return claim;
  }

  private isFrozen({ flags }: Sound): boolean {
    return this.isTreePaused && !flags.ignoresPause;
  }

  /** Whether it is paused or out of range. */
  private cannotBeHeard({ isPaused, emitter, flags }: Sound): boolean {
    const farthest = emitter?.parameters.max_distance ?? 0;
    const position = !isPaused && farthest > 0 && !flags.isFlat && emitter?.placement()?.origin;
    return position
      ? distance(position, levelSpace.pointInGame(this.listener, this.unitsPerMetre)) >= farthest
      : isPaused;
  }

  private reviewVoiced(claim: Claim): void {
    const { sound } = claim;
    claim.pausedSeconds = sound.isPaused ? (claim.pausedSeconds ?? this.seconds) : undefined;
    const isBrieflyPaused = this.seconds - (claim.pausedSeconds ?? -Infinity) < PAUSE_SECONDS;
    // A sound with no player is not paused with the tree, but stands still with its bus.
    if (isBrieflyPaused || (this.isFrozen(sound) && !sound.isPaused)) {
      claim.sinceBlock = native.currentBlock();
    } else if (this.cannotBeHeard(sound)) {
      this.restClaim(claim);
      this.actions.silence(sound);
    } else if (sound.input.isGameFed) {
      if (!isIdleSince(Math.max(sound.input.soundedAt(), claim.sinceBlock))) return;
      this.release(sound);
      this.actions.idle(sound);
    }
  }

  /** Of each kind, the resting sounds that are loudest in the open. */
  private contenders(): Claim[] {
    const listener = levelSpace.pointInGame(this.listener, this.unitsPerMetre);
    const contenders: Claim[] = [];
    for (const [kind, ranking] of this.rankings) {
      if (ranking.all.length === 0) continue;
      const { order, inRange } = ranking.order(listener);
      const toBeat = this.allocator.audibilityToBeat(kind);
      /** False where it reached those that are too faint to win even in the open. */
      const take = (from: number, until: number): boolean =>
        order.subarray(from, Math.min(inRange, until)).every((index) => {
          const sound = ranking.all[index];
          if (toBeat > 0 && this.amplitudeInOpenOf(sound, listener) ** 2 <= toBeat) return false;
          if (!this.isFrozen(sound)) contenders.push(this.claims.get(sound) as Claim);
          return true;
        });
      const max = this.maxContenders(kind);
      const from = max + (this.scanOffsets.get(kind) ?? 0);
      const goesOn = take(0, max) && take(from, from + FURTHER_CONTENDERS) && from + FURTHER_CONTENDERS < inRange;
      this.scanOffsets.set(kind, goesOn ? from + FURTHER_CONTENDERS - max : 0);
    }
    return contenders;
  }

  private amplitudeInOpenOf({ emitter, flags }: Sound, listener: Vector): number {
    const position = !flags.isFlat && emitter?.placement()?.origin;
    return position && emitter ? amplitudeInOpen(emitter.parameters, distance(position, listener)) : Infinity;
  }

  private noteOverrun({ sound, sinceSeconds }: Claim): boolean {
    sound.hasOverrun ||= this.seconds - sinceSeconds > sound.seconds + OVERRUN_SECONDS;
    return sound.hasOverrun;
  }

  private noteVoiced(claim: Claim): true {
    this.rankings.get(claim.kind)?.delete(claim.sound);
    claim.sinceBlock = native.currentBlock();
    return true;
  }

  private noteLoss(claim: Claim): void {
    if (claim.resumes) this.restClaim(claim);
    else this.lost.add(claim);
  }

  private restClaim(claim: Claim): void {
    this.lost.delete(claim);
    this.allocator.rest(claim);
    this.follow(claim.sound);
  }

  private silence(claim: Claim): void {
    // One that has been paused comes back when it goes on, however short it is.
    if (claim.sound.isPaused) this.restClaim(claim);
    else this.noteLoss(claim);
    this.actions.silence(claim.sound);
  }
}
