// The rules of the voice budget: shares a fixed pool of voices by each kind's ceiling and rank.
// ts/godot/playback/voice-budget.ts applies them to a game's sounds.
import { KINDS, type Kind, type Limits, WORLD_KINDS } from "../shared/sound-kinds.ts";

export interface VoiceClaim {
  readonly kind: Kind;
  /** Whether it waits when it loses its voice, and comes back later. Otherwise it is over. */
  readonly resumes: boolean;
}

export interface AllocatorHost<Claim> {
  /** Energy at the listener. It is asked only when voices are short. */
  audibilityOf(claim: Claim): number;
  silence(claim: Claim): void;
  revive(claim: Claim): void;
}

/**
 * A sound that can resume keeps its voice until a rival has this many times its energy (3 dB). Chosen by hand: less
 * lets equal loops swap back and forth, and more keeps a louder one waiting.
 */
const HYSTERESIS = 2;

export class VoiceAllocator<Claim extends VoiceClaim> {
  private readonly sounding = Object.fromEntries(KINDS.map((kind) => [kind, new Set<Claim>()])) as Record<
    Kind,
    Set<Claim>
  >;
  private readonly resting = new Set<Claim>();

  constructor(
    public limits: Limits,
    private readonly host: AllocatorHost<Claim>,
  ) {}

  get restingCount(): number {
    return this.resting.size;
  }

  counts(): Record<Kind, number> {
    return Object.fromEntries(KINDS.map((kind) => [kind, this.sounding[kind].size])) as Record<Kind, number>;
  }

  wouldAdmit(kind: Kind, audibilityOf: () => number): boolean {
    return this.placeFor(kind, audibilityOf) !== undefined;
  }

  /** Takes a voice from another where it must. False where it loses. */
  admit(claim: Claim): boolean {
    const place = this.placeFor(claim.kind, () => this.host.audibilityOf(claim));
    if (place?.loser) this.evict(place.loser);
    if (place) this.sounding[claim.kind].add(claim);
    else if (claim.resumes) this.resting.add(claim);
    return place !== undefined;
  }

  release(claim: Claim): void {
    this.resting.delete(claim);
    this.sounding[claim.kind].delete(claim);
  }

  /** It gives up any voice that it has, and waits for one. */
  rest(claim: Claim): void {
    this.sounding[claim.kind].delete(claim);
    this.resting.add(claim);
  }

  isResting(claim: Claim): boolean {
    return this.resting.has(claim);
  }

  soundingClaims(): Claim[] {
    const claims: Claim[] = [];
    for (const kind of KINDS) if (this.sounding[kind].size > 0) claims.push(...this.sounding[kind]);
    return claims;
  }

  /** A sound of this kind wins a voice where it is more audible than this. */
  audibilityToBeat(kind: Kind): number {
    return this.contestFor(kind).toBeat;
  }

  /**
   * Call it regularly. It enforces limits that have been lowered, and gives voices back to those of `contenders` that
   * win. False where it ran out of time first.
   */
  review(contenders: Iterable<Claim> = this.resting, hasTime = () => true): boolean {
    const { pool, kinds } = this.limits;
    const waiting = [...contenders].map((claim) => ({ claim, audibility: this.host.audibilityOf(claim) }));
    for (const kind of KINDS)
      while (this.sounding[kind].size > kinds[kind].ceiling) this.evict(this.weakestOf([kind]) as Claim);
    while (this.inPool() > pool) this.evict(this.weakestOf(this.lowestKinds()) as Claim);

    waiting.sort((a, b) => kinds[b.claim.kind].rank - kinds[a.claim.kind].rank || b.audibility - a.audibility);
    const closed = new Set<Kind>();
    for (const { claim } of waiting) {
      // Bringing one back may have ended another.
      if (closed.has(claim.kind) || !this.resting.has(claim)) continue;
      if (!hasTime()) return false;
      if (!this.admit(claim)) closed.add(claim.kind);
      else if (this.resting.delete(claim)) this.host.revive(claim);
    }
    return true;
  }

  private inPool(): number {
    return WORLD_KINDS.reduce((sum, kind) => sum + this.sounding[kind].size, 0);
  }

  private lowestKinds(): Kind[] {
    const present = WORLD_KINDS.filter((kind) => this.sounding[kind].size > 0);
    const lowest = Math.min(...present.map((kind) => this.limits.kinds[kind].rank));
    return present.filter((kind) => this.limits.kinds[kind].rank === lowest);
  }

  /** Of equals, the oldest. */
  private weakestOf(kinds: Kind[]): Claim | undefined {
    let weakest: Claim | undefined;
    let lowest = Infinity;
    for (const kind of kinds) {
      for (const claim of this.sounding[kind]) {
        const audibility = this.host.audibilityOf(claim);
        if (weakest && !(audibility < lowest)) continue;
        weakest = claim;
        lowest = audibility;
      }
    }
    return weakest;
  }

  private contestFor(kind: Kind): { loser?: Claim; toBeat: number } {
    const { pool, kinds } = this.limits;
    const isAtCeiling = this.sounding[kind].size >= kinds[kind].ceiling;
    if (!isAtCeiling && (kind === "menu" || this.inPool() < pool)) return { toBeat: -Infinity };
    const loser = this.weakestOf(isAtCeiling ? [kind] : this.lowestKinds());
    const lead = loser ? kinds[kind].rank - kinds[loser.kind].rank : -1;
    if (!loser || lead !== 0) return { loser, toBeat: lead > 0 ? -Infinity : Infinity };
    return { loser, toBeat: this.host.audibilityOf(loser) * (loser.resumes ? HYSTERESIS : 1) };
  }

  private placeFor(kind: Kind, audibilityOf: () => number): { loser?: Claim } | undefined {
    const contest = this.contestFor(kind);
    const { toBeat } = contest;
    return toBeat === -Infinity || (toBeat < Infinity && audibilityOf() > toBeat) ? contest : undefined;
  }

  private evict(claim: Claim): void {
    this.sounding[claim.kind].delete(claim);
    if (claim.resumes) this.resting.add(claim);
    this.host.silence(claim);
  }
}
