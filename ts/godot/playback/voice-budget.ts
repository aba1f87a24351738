// Holds every sound to the voice budget, and judges who is audible through the acoustics.
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import { distance, scale, type Vector, ZERO } from "../../acoustics/math/vector.ts";
import { AudioServer } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { Survey } from "../../events/spatial-cache.ts";
import { Budget } from "../../events/voice-allocator.ts";
import { SETTINGS, type Settings } from "../../shared/settings-table.ts";
import { DEFAULT_KINDS, DEFAULT_LIMITS, type Kind, type Limits, WORLD_KINDS } from "../../shared/sound-kinds.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { Ranking } from "./loudness-order.ts";
import type { Sound } from "./sound.ts";
import { amplitudeInOpen, type Character } from "./source-parameters.ts";

const REVIEW_SECONDS = 0.1;
/** Walls may take a voice from the loudest in the open, so this many times a kind's ceiling are judged with rays. */
const CONTENDERS_PER_VOICE = 2;
/** A stream that the game feeds is idle after this much silence. */
const IDLE_SECONDS = 1;
/** A one-shot that still plays this long after its stream's end counts as a loop. */
const OVERRUN_SECONDS = 0.25;
/** A sound keeps its voice through a shorter pause than this, unless another needs it. */
const PAUSE_SECONDS = 0.2;
/** Each review also judges this many of those further down, in turn, since walls may hide all the nearer ones. */
const FURTHER_CONTENDERS = 32;
const BLOCK_FRAMES = 512;
/** A one-shot counts for less as it runs out, down to this share. */
const SPENT_SHARE = 0.1;

/** A sound in the head counts as this near, so that no other of its loudness outranks it. */
const OWN_METRES = 0.1;

/** For a sound that has been silent since that block. */
export function isIdleSince(block: number): boolean {
  return (native.currentBlock() - block) * BLOCK_FRAMES >= IDLE_SECONDS * AudioServer.get_mix_rate();
}

class Claim {
  judged?: { audibility: number; seconds: number };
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

export interface PoolActions {
  voice(sound: Sound): void;
  silence(sound: Sound): void;
  idle(sound: Sound): void;
}

function limitsOf(settings: Settings): Limits {
  const read = (name: "voice_ceilings" | "voice_ranks", kind: string, usual: number) => {
    const value = settings[name][kind] ?? usual;
    if (Number.isInteger(value) && (value as number) >= 0) return value as number;
    warnOnce(`The setting ${SETTINGS[name].path} needs a whole number from 0 for "${kind}". Using ${usual}.`);
    return usual;
  };
  for (const name of ["voice_ceilings", "voice_ranks"] as const) {
    for (const kind of Object.keys(settings[name]).filter((key) => !Object.hasOwn(DEFAULT_KINDS, key)))
      warnOnce(
        `The setting ${SETTINGS[name].path} names "${kind}", which is no kind. ${suggestion(kind, WORLD_KINDS)}`,
      );
  }
  const kinds = { ...DEFAULT_LIMITS.kinds, menu: { ceiling: settings.menu_pool, rank: 0 } };
  for (const kind of WORLD_KINDS) {
    const { ceiling, rank } = DEFAULT_KINDS[kind];
    kinds[kind] = { ceiling: read("voice_ceilings", kind, ceiling), rank: read("voice_ranks", kind, rank) };
  }
  return { pool: settings.voice_pool, kinds };
}

export class Pool {
  readonly budget: Budget<Claim>;
  private readonly cover: Survey;
  private readonly claims = new Map<Sound, Claim>();
  /** Those that rest and are not paused. */
  private readonly rankings = new Map<Kind, Ranking>();
  /** How far down each of them the further contenders begin. */
  private readonly turns = new Map<Kind, number>();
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
    private readonly actions: PoolActions,
  ) {
    this.cover = new Survey(shareHeard);
    this.budget = new Budget(DEFAULT_LIMITS, {
      audibilityOf: (claim) => this.judge(claim),
      silence: (claim) => this.silence(claim),
      revive: (claim) => {
        this.noteVoiced(claim);
        actions.voice(claim.sound);
      },
    });
  }

  takeSettings(settings: Settings): void {
    this.unitsPerMetre = settings.units_per_metre;
    this.budget.limits = limitsOf(settings);
  }

  /** The listener is in metres. */
  advance(seconds: number, listener: Vector, isTreePaused: boolean): void {
    this.isTreePaused = isTreePaused;
    this.seconds = seconds;
    this.listener = listener;
    this.cover.advance(seconds, listener);
  }

  get isReviewDue(): boolean {
    return this.claims.size > 0 && this.seconds - this.reviewedSeconds >= REVIEW_SECONDS;
  }

  mostContenders(kind: Kind | undefined): number {
    const { pool, kinds } = this.budget.limits;
    return kind ? CONTENDERS_PER_VOICE * Math.min(kinds[kind].ceiling, kind === "menu" ? Infinity : pool) : Infinity;
  }

  /** In a physics step. Voices go from the sounds that cannot be heard to those that can, while there is time. */
  review(hasTime: () => boolean): void {
    if (!this.isReviewDue) return;
    this.reviewedSeconds = this.seconds;
    for (const claim of this.budget.soundingClaims()) if (this.claims.has(claim.sound)) this.reviewVoiced(claim);
    for (const claim of this.lost) if (this.noteOverrun(claim)) this.restClaim(claim);
    const mayVoice = hasTime();
    if (!this.budget.review(mayVoice ? this.contenders() : [], hasTime) || !mayVoice) this.reviewSoon();
  }

  /** Whether it has a voice. */
  admit(sound: Sound): boolean {
    const claim = this.claim(sound);
    if (!claim) return true;
    if (this.cannotBeHeard(sound)) this.restClaim(claim);
    else if (this.budget.admit(claim)) return this.noteVoiced(claim);
    else this.noteLoss(claim);
    return false;
  }

  /** For one that starts without a contest. */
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
    return claim !== undefined && this.budget.isResting(claim);
  }

  /** For a sound that has changed. */
  follow(sound: Sound): void {
    const claim = this.claims.get(sound);
    if (!claim || !this.budget.isResting(claim)) return;
    const ranking = this.rankings.get(claim.kind) ?? new Ranking();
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
    this.budget.release(claim);
  }

  /** No less than `audibilityAt`, by the cover that was last found there. It is asked hundreds of times a frame. */
  guessAt(sound: Pick<Character, "volume_db" | "unit_size">, position: Vector): number {
    const point = this.unitsPerMetre === 1 ? position : scale(position, 1 / this.unitsPerMetre);
    const { listener } = this;
    const x = point.x - listener.x;
    const y = point.y - listener.y;
    const z = point.z - listener.z;
    const size = sound.unit_size / this.unitsPerMetre;
    return (
      (10 ** (sound.volume_db / 10) * size * size * (this.cover.recalled(point) ?? 1)) / (x * x + y * y + z * z + 1e-9)
    );
  }

  /** Of a sound at a point in units, or in the head. */
  audibilityAt(character: Character, position: Vector | undefined): number {
    if (!position)
      return ((amplitudeOfDb(character.volume_db) * character.unit_size) / (OWN_METRES * this.unitsPerMetre)) ** 2;
    const point = this.unitsPerMetre === 1 ? position : scale(position, 1 / this.unitsPerMetre);
    const open = amplitudeInOpen(character, distance(point, this.listener) * this.unitsPerMetre);
    if (!(open > 0)) return 0;
    const share = this.cover.at(point) ?? 1;
    return open * open * share ** character.occlusion_strength;
  }

  private judge(claim: Claim): number {
    if (claim.judged?.seconds !== this.seconds)
      claim.judged = { audibility: this.measure(claim), seconds: this.seconds };
    return claim.judged.audibility;
  }

  private measure({ sound, sinceSeconds }: Claim): number {
    const { emitter, manner } = sound;
    const position = manner.isFlat ? undefined : emitter?.placement()?.origin;
    if (!emitter || sound.isPaused || this.isFrozen(sound) || !(position || manner.isFlat)) return 0;
    const isEndless = sound.isLoop || sound.hasOverrun;
    const left = isEndless ? 1 : Math.max(1 - (this.seconds - sinceSeconds) / sound.seconds || 0, SPENT_SHARE);
    return this.audibilityAt(emitter.character, position) * left;
  }

  private reviewSoon(): void {
    this.reviewedSeconds = -Infinity;
  }

  private claim(sound: Sound): Claim | undefined {
    const { kind } = sound.manner;
    this.release(sound);
    const claim = kind && new Claim(sound, kind, this.seconds);
    if (claim) this.claims.set(sound, claim);
    return claim;
  }

  private isFrozen({ manner }: Sound): boolean {
    return this.isTreePaused && !manner.ignoresPause;
  }

  /** Whether it is paused or out of range. */
  private cannotBeHeard({ isPaused, emitter, manner }: Sound): boolean {
    const farthest = emitter?.character.max_distance ?? 0;
    const position = !isPaused && farthest > 0 && !manner.isFlat && emitter?.placement()?.origin;
    return position ? distance(position, scale(this.listener, this.unitsPerMetre)) >= farthest : isPaused;
  }

  private reviewVoiced(claim: Claim): void {
    const { sound } = claim;
    this.noteOverrun(claim);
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
    const listener = scale(this.listener, this.unitsPerMetre);
    const contenders: Claim[] = [];
    for (const [kind, ranking] of this.rankings) {
      if (ranking.all.length === 0) continue;
      const { order, inRange } = ranking.order(listener);
      const toBeat = this.budget.audibilityToBeat(kind);
      /** False where it reached those that are too faint to win even in the open. */
      const take = (from: number, until: number): boolean =>
        order.subarray(from, Math.min(inRange, until)).every((index) => {
          const sound = ranking.all[index];
          if (toBeat > 0 && this.levelInOpen(sound, listener) ** 2 <= toBeat) return false;
          if (!this.isFrozen(sound)) contenders.push(this.claims.get(sound) as Claim);
          return true;
        });
      const most = this.mostContenders(kind);
      const from = most + (this.turns.get(kind) ?? 0);
      const goesOn = take(0, most) && take(from, from + FURTHER_CONTENDERS) && from + FURTHER_CONTENDERS < inRange;
      this.turns.set(kind, goesOn ? from + FURTHER_CONTENDERS - most : 0);
    }
    return contenders;
  }

  private levelInOpen({ emitter, manner }: Sound, listener: Vector): number {
    const position = !manner.isFlat && emitter?.placement()?.origin;
    return position && emitter ? amplitudeInOpen(emitter.character, distance(position, listener)) : Infinity;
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
    this.budget.rest(claim);
    this.follow(claim.sound);
  }

  private silence(claim: Claim): void {
    // One that has been paused comes back when it goes on, however short it is.
    if (claim.sound.isPaused) this.restClaim(claim);
    else this.noteLoss(claim);
    this.actions.silence(claim.sound);
  }
}
