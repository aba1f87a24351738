// Holds every sound to the voice budget, and judges who is audible through the acoustics.
import { amplitudeOfDb } from "../../acoustics/bands.ts";
import { distance, scale, type Vector, ZERO } from "../../acoustics/vector.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { Budget } from "../../sounds/budget.ts";
import { DEFAULT_KINDS, DEFAULT_LIMITS, type Kind, type Limits, WORLD_KINDS } from "../../sounds/kinds.ts";
import { Survey } from "../../sounds/survey.ts";
import { warnOnce } from "../bridge/log.ts";
import { SETTINGS, type Settings } from "../settings-table.ts";
import { amplitudeInOpen, type Character } from "./character.ts";
import type { Sound } from "./sound.ts";

const REVIEW_SECONDS = 0.1;
/** A one-shot counts for less as it runs out, down to this share. */
const SPENT_SHARE = 0.1;

/** A sound in the head counts as this near, so that no other of its loudness outranks it. */
const OWN_METRES = 0.1;

interface Claim {
  sound: Sound;
  kind: Kind;
  resumes: boolean;
  sinceSeconds: number;
  judged?: { audibility: number; seconds: number };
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
  private unitsPerMetre = 1;
  private listener = ZERO;
  private seconds = 0;
  private isTreePaused = false;
  private reviewedSeconds = 0;

  /** `shareHeard` takes metres, and gives undefined while there is no time for it. */
  constructor(
    shareHeard: (point: Vector) => number | undefined,
    voices: { silence(sound: Sound): void; revive(sound: Sound): void },
  ) {
    this.cover = new Survey(shareHeard);
    this.budget = new Budget(DEFAULT_LIMITS, {
      audibilityOf: (claim) => this.judge(claim),
      silence: ({ sound }) => voices.silence(sound),
      revive: ({ sound }) => voices.revive(sound),
    });
  }

  takeSettings(settings: Settings): void {
    this.unitsPerMetre = settings.units_per_metre;
    this.budget.limits = limitsOf(settings);
  }

  /** The listener is in metres. */
  follow(seconds: number, listener: Vector, isTreePaused: boolean): void {
    this.isTreePaused = isTreePaused;
    this.seconds = seconds;
    this.listener = listener;
    this.cover.advance(seconds, listener);
  }

  review(): void {
    if (this.seconds - this.reviewedSeconds < REVIEW_SECONDS) return;
    this.reviewedSeconds = this.seconds;
    this.budget.review();
  }

  /** Whether it has a voice. */
  admit(sound: Sound): boolean {
    const { kind } = sound.manner;
    if (!kind) return true;
    this.release(sound);
    const claim = { sound, kind, resumes: sound.resumes, sinceSeconds: this.seconds };
    this.claims.set(sound, claim);
    return this.budget.admit(claim);
  }

  release(sound: Sound): void {
    const claim = this.claims.get(sound);
    if (claim && this.claims.delete(sound)) this.budget.release(claim);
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
    const isStill = sound.isPaused || (this.isTreePaused && !manner.ignoresPause);
    if (!emitter || isStill || !(position || manner.isFlat)) return 0;
    const left = sound.isLoop ? 1 : Math.max(1 - (this.seconds - sinceSeconds) / sound.seconds || 0, SPENT_SHARE);
    return this.audibilityAt(emitter.character, position) * left;
  }
}
