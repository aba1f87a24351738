// Decides when each sound starts, and whether it has a voice, runs on unheard, or is idle.
import type { TimeBudget } from "../../acoustics/front-end.ts";
import { scale, type Vector } from "../../acoustics/math/vector.ts";
import { Engine } from "../../bindings/generated/godot.ts";
import { attempt, warnOnce } from "../../bindings/log.ts";
import type { Settings } from "../../shared/settings-table.ts";
import type { Kind } from "../../shared/sound-kinds.ts";
import type { Ears } from "../listener/listener-pose.ts";
import { AreaBuses } from "../mixer/area-buses.ts";
import { isMixerBusy } from "../mixer/mixer-lock.ts";
import type { Output } from "../mixer/output.ts";
import type { Acoustics } from "../runtime/acoustic-scene.ts";
import { budget, LIMITS_MS } from "../runtime/frame-budget.ts";
import { IN_THE_WORLD } from "./playback-flags.ts";
import type { Sound, SoundObserver } from "./sound.ts";
import { nameOf, type Solver } from "./sources.ts";
import { type Starter, StartQueue } from "./start-queue.ts";
import type { Pool } from "./voice-budget.ts";
import { MOST_VOICES, type Voices } from "./voices.ts";

/** With more than this waiting, none is solved in full. */
const RUSH_SOUNDS = 3;
/** Loops give way to a busy mixer for this many physics steps. */
const MIXER_PATIENCE_STEPS = 3;

const limitsOf = (isLoop: boolean) => (isLoop ? LIMITS_MS.loops : LIMITS_MS.oneShots);

export function timeBudgetOf(isMinimal: boolean, tracingMs = LIMITS_MS.oneShots.tracing): TimeBudget {
  return { isMinimal, hasTime: () => budget.isUnder(tracingMs) };
}

export interface SchedulerHost {
  readonly settings: Settings;
  readonly acoustics: Acoustics;
  readonly ears: Ears;
  readonly output: Output;
  readonly pool: Pool;
  readonly voices: Voices;
  /** Whether work left to the next tick may wait long. */
  readonly isTickLate: boolean;
  /** Brings the listener and the settings up to date. */
  follow(): void;
}

export class Scheduler implements Starter, SoundObserver {
  readonly queue = new StartQueue(this);
  readonly areaBuses = new AreaBuses();
  /** Further sounds that are about to start. */
  backlog = 0;
  private readonly unvoiced = new Set<Sound>();
  private readonly woken = new Set<Sound>();
  /** Sounds that are over before they began. Their players hear of it with the others'. */
  private refused: Sound[] = [];
  private loopsThisStep = 0;
  private mixerWaits = 0;
  private hasGivenWay = false;
  private frameSeconds = 0;

  constructor(private readonly host: SchedulerHost) {}

  /** In units. */
  get listener(): Vector {
    return scale(this.host.ears.position, this.host.settings.units_per_metre);
  }

  get awaitsLevel(): boolean {
    return this.host.acoustics.awaitsLevel;
  }

  mostContenders(kind: Kind | undefined): number {
    return this.host.pool.mostContenders(kind);
  }

  hasTimeToStart(isLoop: boolean): boolean {
    return budget.isUnder(limitsOf(isLoop).starting) && !(isLoop && this.givesWayToMixer());
  }

  /** The loudest never waits for time. But all wait for the walls, or they would blare through them. */
  mayVoiceLoop(): boolean {
    return !this.awaitsLevel && (this.loopsThisStep === 0 || this.hasTimeToStart(true));
  }

  /** It starts in the next physics step, unless it has started or been queued already. */
  enqueue(sound: Sound): void {
    if (sound.observer) return;
    sound.observer = this;
    this.queue.add(sound);
  }

  /** Now if the frame has time, or else in the next physics step. */
  start(sound: Sound): void {
    if (sound.observer) return;
    if (this.hasTimeToStart(sound.canWait)) this.startAtOnce(sound);
    else this.enqueue(sound);
  }

  startAtOnce(sound: Sound): void {
    if (!this.host.acoustics.canSolve && sound.manner.isInRoom) {
      this.enqueue(sound);
      return;
    }
    budget.spend(() => {
      this.host.follow();
      this.contend(sound);
    });
  }

  contend(sound: Sound): void {
    const isNew = this.observe(sound);
    if (isNew && sound.input.startsIdle() && sound.manner.kind) this.idle(sound);
    else if (this.host.pool.admit(sound)) this.voice(sound);
    else this.silence(sound);
  }

  startUnheard(sound: Sound): void {
    const isNew = this.observe(sound);
    if (!sound.manner.kind) this.voice(sound);
    else if (isNew && sound.input.startsIdle()) this.idle(sound);
    else {
      this.host.pool.rest(sound);
      this.silence(sound);
    }
  }

  /** First in each physics step. What is played later waits for the next, by when the game has placed it. */
  takeArrivals(): void {
    if (!this.queue.hasArrivals) return;
    this.host.follow();
    this.queue.orderArrivals(this.listener);
  }

  /** Each physics step: only there can areas be looked for, and adopted players be moved. */
  step(): void {
    const { host, queue, woken } = this;
    this.areaBuses.step(host.voices.sounds);
    host.output.idleInlets.wake();
    if (queue.size + woken.size === 0 && !host.pool.isReviewDue) return;
    host.follow();
    this.loopsThisStep = 0;
    this.hasGivenWay = false;
    for (const sound of woken)
      this.wake(sound, !sound.isResuming || host.voices.keepsPathsOf(sound) || this.mayVoiceLoop());
    this.startQueued();
    host.pool.review(() => this.mayVoiceLoop());
    this.mixerWaits = this.hasGivenWay ? this.mixerWaits + 1 : 0;
  }

  /** For sounds that are resuming, and cannot stand still. Those that need solving wait for the physics step. */
  resumeNow(sounds: Sound[]): void {
    this.host.follow();
    for (const sound of sounds) if (sound.isResuming && this.host.voices.keepsPathsOf(sound)) this.wake(sound, true);
  }

  /** In a physics step. */
  startQueued(): void {
    const gapMs = 1000 * Math.max(this.frameSeconds, 1 / Engine.get_physics_ticks_per_second());
    this.queue.work(this.listener, gapMs);
  }

  /** Each frame. Returns the sounds that have ended without a voice. */
  collect(frameSeconds: number): Sound[] {
    const { refused } = this;
    this.frameSeconds = frameSeconds;
    this.refused = [];
    return [...refused, ...this.host.output.feeds.collect()];
  }

  /** For a new renderer. */
  restart(voiced: Sound[]): void {
    for (const sound of [...voiced, ...this.unvoiced]) {
      this.host.pool.release(sound);
      this.queue.add(sound);
    }
  }

  stopAll(voiced: Sound[]): void {
    for (const sound of [...voiced, ...this.unvoiced]) sound.stop();
  }

  /** For one that has won a place in the pool. */
  voice(sound: Sound): void {
    const { acoustics, voices, pool, isTickLate } = this.host;
    const { emitter } = sound;
    if (!emitter) return;
    if (voices.count >= MOST_VOICES) {
      warnOnce(`${nameOf(emitter)} is not heard: ${MOST_VOICES} sounds are heard or echo already.`, "voices");
      pool.rest(sound);
      this.silence(sound);
      return;
    }
    const { isResuming } = sound;
    const isLeftToTick =
      sound.canWait &&
      !isResuming &&
      this.loopsThisStep++ > 0 &&
      !budget.isUnder(LIMITS_MS.loops.placing) &&
      !isTickLate;
    const waits = isLeftToTick || (sound.canWait && acoustics.awaitsLevel);
    sound.gaveUpVoice = false;
    this.unvoiced.delete(sound);
    // One that resumes is still in its area, and may be outside a physics step.
    if (!isResuming) this.areaBuses.route(sound);
    voices.start(sound, waits || emitter.bed ? undefined : () => this.solverFor(sound));
  }

  /** For one that has no place in the pool. */
  silence(sound: Sound): void {
    const { emitter, voice } = sound;
    if (!emitter?.soundStolen || this.host.pool.isResting(sound)) {
      sound.hasRunUnheard = true;
      sound.gaveUpVoice = sound.isPaused && voice !== undefined;
      this.disconnect(sound);
    } else if (voice) {
      sound.stop();
      emitter.soundStolen(sound);
    } else {
      this.refused.push(sound);
    }
  }

  /** For one that has nothing to play, until it has. */
  idle(sound: Sound): void {
    sound.hasRunUnheard = false;
    this.disconnect(sound, () => this.woken.add(sound));
  }

  soundChanged(sound: Sound): void {
    this.host.voices.unsettle(sound);
    this.host.pool.follow(sound);
    if (sound.isResuming) this.woken.add(sound);
  }

  soundIsOver(sound: Sound): void {
    this.host.voices.unsettle(sound);
    this.host.pool.release(sound);
    this.unvoiced.delete(sound);
  }

  /** One that resumes without time for a voice waits for the review. */
  private wake(sound: Sound, hasTime: boolean): void {
    if (sound.emitter && !sound.voice) attempt(() => (hasTime ? this.contend(sound) : this.silence(sound)));
    sound.isResuming = false;
    this.woken.delete(sound);
    sound.input.follow?.(sound);
  }

  /** Returns whether it is new here. */
  private observe(sound: Sound): boolean {
    const isNew = !sound.hasStarted;
    sound.observer = this;
    sound.hasStarted = true;
    return isNew;
  }

  private disconnect(sound: Sound, wake?: () => void): void {
    const { output, voices } = this.host;
    if (!sound.emitter) return;
    voices.retire(sound);
    this.unvoiced.add(sound);
    // The renderer keeps it in time, and runs only while it has a bus.
    if (output.buses.isEmpty) output.openBus("Master", IN_THE_WORLD);
    sound.input.disconnect(output.feeds, sound, wake);
  }

  /** An adopted player may need a new bus, and adding one waits for the mixer. */
  private givesWayToMixer(): boolean {
    const { output, voices } = this.host;
    if (budget.isLockstep || this.mixerWaits >= MIXER_PATIENCE_STEPS || !output.inlets.areAllTaken) return false;
    const isBusy = isMixerBusy(output.mix, voices.count);
    this.hasGivenWay ||= isBusy;
    return isBusy;
  }

  private solverFor({ canWait: isLoop, emitter }: Sound): Solver {
    const { acoustics, ears } = this.host;
    const limits = limitsOf(isLoop);
    // A loop has time to be put right by the next ticks.
    const observation = acoustics.observe(budget.isLockstep || !isLoop);
    const isRush = !budget.isLockstep && this.queue.contenders + this.backlog > RUSH_SOUNDS;
    // The first sound of a place would cast the listener's probe and then its own.
    const isSecondProbe =
      isLoop &&
      !budget.isLockstep &&
      observation.rayCaster !== undefined &&
      !acoustics.frontEnd.rayScheduler.prober.knowsRoomAt(observation.listener);
    const isMinimal = !ears.node || emitter?.isSlight || isRush || isSecondProbe || !budget.isUnder(limits.solving);
    return {
      observation,
      timeBudget: isMinimal || !budget.isLockstep ? timeBudgetOf(Boolean(isMinimal), limits.tracing) : undefined,
    };
  }
}
