// Decides when each sound starts, and whether it has a voice, runs on unheard, or is idle.

import type { TimeBudget } from "../../acoustics/front-end.ts";
import type { Vector } from "../../acoustics/math/vector.ts";
import { Engine } from "../../bindings/generated/godot.ts";
import { attempt, warnOnce } from "../../bindings/log.ts";
import { MAX_VOICES } from "../../shared/constants.ts";
import type { Settings } from "../../shared/settings-table.ts";
import type { Kind } from "../../shared/sound-kinds.ts";
import { levelSpace } from "../common/level-space.ts";
import type { ListenerPose } from "../listener/listener-pose.ts";
import { AreaBuses } from "../mixer/area-buses.ts";
import { isMixerBusy } from "../mixer/mixer-lock.ts";
import type { Output } from "../mixer/output.ts";
import type { AcousticScene } from "../runtime/acoustic-scene.ts";
import { frameBudget, LIMITS_MS } from "../runtime/frame-budget.ts";
import { IN_THE_WORLD } from "./playback-flags.ts";
import type { Sound, SoundObserver } from "./sound.ts";
import { nameOf, type SolveContext, type Sources } from "./sources.ts";
import { type QueueHost, StartQueue } from "./start-queue.ts";
import type { VoiceBudget } from "./voice-budget.ts";
import type { Voices } from "./voices.ts";

/**
 * With more sounds than this waiting, each gets only a minimal first solve. Chosen by hand: more gives better first
 * tables, and starts the last of a burst later.
 */
const BURST_SOUNDS = 3;
/**
 * Loops wait for a busy mixer for up to this many physics steps. Chosen by hand: more delays them, and fewer hold more
 * frames at the mixer's lock.
 */
const MAX_MIXER_WAIT_STEPS = 3;

const limitsOf = (isLoop: boolean) => (isLoop ? LIMITS_MS.loops : LIMITS_MS.oneShots);

export function timeBudgetOf(isMinimal: boolean, tracingMs = LIMITS_MS.oneShots.tracing): TimeBudget {
  const hasTime = () => {
    frameBudget.simulatedClock?.charge("tracing");
    return frameBudget.isUnder(tracingMs);
  };
  return { isMinimal, hasTime };
}

export interface SchedulerHost {
  readonly settings: Settings;
  readonly acoustics: AcousticScene;
  readonly listenerPose: ListenerPose;
  readonly output: Output;
  readonly voiceBudget: VoiceBudget;
  readonly voices: Voices;
  readonly sources: Sources;
  /** Whether work left to the next tick may wait long. */
  readonly isTickLate: boolean;
  /** Brings the listener and the settings up to date. */
  follow(): void;
}

export class SoundScheduler implements QueueHost, SoundObserver {
  readonly queue = new StartQueue(this);
  readonly areaBuses = new AreaBuses();
  /** Further sounds that are about to start. */
  backlog = 0;
  private readonly unvoiced = new Set<Sound>();
  private readonly woken = new Set<Sound>();
  /** Sounds that are over before they began. Their players hear of it with the others'. */
  private readonly refused: Sound[] = [];
  private loopsThisStep = 0;
  private mixerWaits = 0;
  private hasGivenWay = false;
  private frameSeconds = 0;

  constructor(private readonly host: SchedulerHost) {}

  /** In the game's units, not metres. */
  get listener(): Vector {
    return levelSpace.pointInGame(this.host.listenerPose.position, this.host.settings.units_per_metre);
  }

  get awaitsLevel(): boolean {
    return this.host.acoustics.awaitsLevel;
  }

  maxContenders(kind: Kind | undefined): number {
    return this.host.voiceBudget.maxContenders(kind);
  }

  hasTimeToStart(isLoop: boolean): boolean {
    return frameBudget.isUnder(limitsOf(isLoop).starting) && !(isLoop && this.givesWayToMixer());
  }

  /**
   * The loudest loop never waits for frame time. All loops wait for a loading level, or they would be heard through its
   * walls.
   */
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
    if (!this.host.acoustics.canSolve && sound.flags.isInRoom) {
      this.enqueue(sound);
      return;
    }
    frameBudget.spend(() => {
      this.host.follow();
      this.contend(sound);
    });
  }

  contend(sound: Sound): void {
    const isNew = this.observe(sound);
    if (isNew && sound.input.startsIdle() && sound.flags.kind) this.idle(sound);
    else if (this.host.voiceBudget.admit(sound)) this.voice(sound);
    else this.silence(sound);
  }

  startUnheard(sound: Sound): void {
    const isNew = this.observe(sound);
    if (!sound.flags.kind) this.voice(sound);
    else if (isNew && sound.input.startsIdle()) this.idle(sound);
    else {
      this.host.voiceBudget.rest(sound);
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
    if (queue.size + woken.size === 0 && !host.voiceBudget.isReviewDue) return;
    host.follow();
    this.loopsThisStep = 0;
    this.hasGivenWay = false;
    for (const sound of woken)
      this.wake(sound, !sound.isResuming || host.voices.keepsPathsOf(sound) || this.mayVoiceLoop());
    this.startQueued();
    host.voiceBudget.review(() => this.mayVoiceLoop());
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
    this.frameSeconds = frameSeconds;
    const ended = this.host.output.feeds.collect();
    return this.refused.length === 0 ? ended : this.refused.splice(0).concat(ended);
  }

  /** For a new renderer. */
  restart(voiced: Sound[]): void {
    for (const sound of [...voiced, ...this.unvoiced]) {
      this.host.voiceBudget.release(sound);
      this.queue.add(sound);
    }
  }

  stopAll(voiced: Sound[]): void {
    for (const sound of [...voiced, ...this.unvoiced]) sound.stop();
  }

  /** For one that has won a place in the pool. */
  voice(sound: Sound): void {
    const { acoustics, voices, voiceBudget, isTickLate } = this.host;
    const { emitter } = sound;
    if (!emitter) return;
    if (voices.count >= MAX_VOICES) {
      warnOnce(`${nameOf(emitter)} is not heard: ${MAX_VOICES} sounds are playing or dying away already.`, "voices");
      voiceBudget.rest(sound);
      this.silence(sound);
      return;
    }
    const { isResuming } = sound;
    const isLeftToTick =
      sound.canWait &&
      !isResuming &&
      this.loopsThisStep++ > 0 &&
      !frameBudget.isUnder(LIMITS_MS.loops.placing) &&
      !isTickLate;
    const hold =
      sound.flags.isInRoom && !emitter.bed && !emitter.isMinor
        ? acoustics.holdFor(() => this.host.sources.positionOf(emitter), sound.canWait)
        : undefined;
    const waits = hold !== undefined || isLeftToTick || (sound.canWait && acoustics.awaitsLevel);
    sound.gaveUpVoice = false;
    this.unvoiced.delete(sound);
    // One that resumes is still in its area, and may be outside a physics step.
    if (!isResuming) this.areaBuses.route(sound);
    voices.start(sound, waits || emitter.bed ? undefined : () => this.solveContextFor(sound), hold);
    frameBudget.simulatedClock?.charge(waits ? "step" : "start");
  }

  /** For one that has no place in the pool. */
  silence(sound: Sound): void {
    const { emitter, voice } = sound;
    if (!emitter?.soundStolen || this.host.voiceBudget.isResting(sound)) {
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
    this.host.voices.markChanged(sound);
    this.host.voiceBudget.follow(sound);
    if (sound.isResuming) this.woken.add(sound);
  }

  soundIsOver(sound: Sound): void {
    this.host.voices.markChanged(sound);
    this.host.voiceBudget.release(sound);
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
    if (frameBudget.isRepeatable || this.mixerWaits >= MAX_MIXER_WAIT_STEPS || !output.inlets.areAllTaken) return false;
    const isBusy = isMixerBusy(output.mix, voices.count);
    this.hasGivenWay ||= isBusy;
    return isBusy;
  }

  private solveContextFor({ canWait: isLoop, emitter }: Sound): SolveContext {
    const { acoustics, listenerPose } = this.host;
    const limits = limitsOf(isLoop);
    // A loop need not wait for the level to be read, since the next ticks correct it.
    const observation = acoustics.observe(frameBudget.isLockstep || !isLoop);
    const isBurst = !frameBudget.isLockstep && this.queue.contenders + this.backlog > BURST_SOUNDS;
    // The first sound of a place would cast the listener's probe and then its own.
    const isSecondProbe =
      isLoop &&
      !frameBudget.isLockstep &&
      observation.rayCaster !== undefined &&
      !acoustics.frontEnd.rayScheduler.prober.knowsRoomAt(observation.listener);
    const isMinimal =
      !listenerPose.node || emitter?.isMinor || isBurst || isSecondProbe || !frameBudget.isUnder(limits.solving);
    return {
      observation,
      timeBudget: isMinimal || !frameBudget.isLockstep ? timeBudgetOf(Boolean(isMinimal), limits.tracing) : undefined,
    };
  }
}
