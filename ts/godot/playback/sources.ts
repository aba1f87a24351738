// Keeps the simulation's sources in step with the sounds that are heard through the level.

import type { SourcePose, SourceTraits } from "../../acoustics/conditions.ts";
import type { Observation, SimulationFrontEnd, TimeBudget } from "../../acoustics/front-end.ts";
import { isUsablePoint } from "../../acoustics/listener.ts";
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import { distance, isFiniteVector, scale, unit, type Vector, vector } from "../../acoustics/math/vector.ts";
import type { Clock } from "../../acoustics/motion/trajectory.ts";
import type { Solution } from "../../acoustics/source.ts";
import type { Node3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { type NativeVoice, native } from "../../bindings/native.ts";
import { SourcePoseRow } from "../../shared/layouts.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { levelSpace } from "../common/level-space.ts";
import { isInTree, labelOf } from "../common/nodes.ts";
import type { Level } from "../scene/level.ts";
import { probeBodyOf } from "../scene/probe/probe-physics.ts";
import { HeldSounds } from "./held-sounds.ts";
import type { Emitter, Sound } from "./sound.ts";
import { type SourceParameters, traitsOf } from "./source-parameters.ts";

/** What a sound's first table is solved against. */
export interface SolveContext {
  observation: Observation;
  timeBudget?: TimeBudget;
}

export interface PlacedSource {
  id: number;
  /** Unlike its sound's, it is still known while the reflections ring out. */
  emitter: Emitter;
  pose: SourcePose;
  solvedAs: { parameters: SourceParameters; settings: Settings; traits: SourceTraits };
}

/** Where a sound waits, unheard, while its node has no usable position. */
const NOWHERE = { position: vector(0, 1e7, 0), forwards: vector(0, 0, -1) };

/**
 * A paused sound's paths hold through a movement this short, as they do from one tick to the next at a run. Chosen by
 * hand: more saves solving, and resumes with staler paths.
 */
const STILL_METRES = 0.3;

export function nameOf({ node }: Emitter): string {
  return node && native.isAlive(node) ? labelOf(node) : "A sound with no node";
}

function warnOfPose(emitter: Emitter): void {
  warnOnce(
    `${nameOf(emitter)} has a transform that is not finite, so it is heard from where it last was. Look for a division by zero.`,
  );
}

function isInSameBodies(a: SourceTraits, b: SourceTraits): boolean {
  return (
    a.carrier === b.carrier &&
    a.housing === b.housing &&
    a.probeBody === b.probeBody &&
    a.isAttachedToListener === b.isAttachedToListener
  );
}

/** The position is in metres. */
export function traitsInLevel(
  level: Level,
  emitter: Pick<Emitter, "node" | "parameters" | "isAdopted" | "bed">,
  { settings, position, isLoop }: { settings: Settings; position: Vector; isLoop: boolean },
): SourceTraits {
  const node = emitter.node && native.isAlive(emitter.node) ? emitter.node : undefined;
  const traits = traitsOf(emitter.parameters, settings, isLoop);
  if (emitter.isAdopted) traits.roomGainLimit = amplitudeOfDb(settings.room_gain_limit_db);
  traits.obeysDopplerTracking = emitter.isAdopted;
  if (emitter.bed) return { ...traits, carrier: 0, housing: 0, probeBody: 0, bed: emitter.bed };
  const { carrier: mover, housing } = level.groups.bodiesAround(node);
  const carrier = mover || level.groups.casingAbove(node, position);
  const probeBody = probeBodyOf(node);
  const isAttachedToListener = level.listenerBodies.isAttachedToListener(node, probeBody);
  return { ...traits, carrier, housing, probeBody, isAttachedToListener };
}

export class Sources {
  private readonly placed = new Map<Sound, PlacedSource>();
  /** By id, of the last tick. One that it has not solved yet has none. */
  private pitches = new Map<number, number>();
  /** The sounds whose carrier or housing may have changed with the level, the oldest first. */
  private readonly staleTraits = new Set<Sound>();
  private readonly held = new HeldSounds();
  private levelRevision = 0;
  private solvedUpTo = 0;
  private reportedUpTo = 0;
  private newestId = 0;
  /** The settings of the last tick that was posted, and of the last one that has answered. */
  private reportedSettings?: Settings;
  private solvedSettings?: Settings;

  /** The listener is in metres. */
  constructor(
    private readonly frontEnd: SimulationFrontEnd<NativeVoice>,
    private readonly level: Level,
    private readonly now: () => { settings: Settings; clock: Clock; listener: Vector },
  ) {}

  start(sound: Sound, { observation, timeBudget }: SolveContext, open: (first: Solution) => NativeVoice): void {
    this.place(sound, (traits, pose) => this.frontEnd.start(observation, traits, pose, open, timeBudget));
    if (sound.emitter?.isMinor) this.end(this.release(sound));
  }

  /** It gets its first table from the next tick. */
  join(sound: Sound): void {
    const { voice } = sound;
    if (voice && sound.flags.isInRoom)
      this.place(sound, (traits, pose) => this.frontEnd.join(this.now().clock, traits, pose, voice));
  }

  /** It joins once the level round it is whole. `isProbed` where its voice has a table from `probe`. */
  hold(sound: Sound, isProbed: boolean): void {
    this.held.add(sound, this.now().clock.seconds, isProbed);
  }

  /** A table for a sound that is held, from Godot's physics. */
  probe(sound: Sound, { observation, timeBudget }: SolveContext): Solution | undefined {
    const { emitter } = sound;
    const pose = emitter && this.poseOf(emitter);
    if (!emitter || !pose) return undefined;
    const traits = this.traitsOf(sound, emitter, this.now().settings, pose);
    return this.frontEnd.solveByProbe(observation, traits, pose, timeBudget);
  }

  /** Each frame. */
  followHeld(observeByProbe: () => Observation | undefined): void {
    if (this.held.size === 0) return;
    this.held.follow(this.now().clock.seconds, this.level.isWholeNearFocus, {
      join: (sound) => this.join(sound),
      probe: (sound) => {
        const observation = observeByProbe();
        const solution = observation && this.probe(sound, { observation });
        if (solution && sound.voice) native.publishTable(sound.voice, solution.table);
        return observation !== undefined;
      },
    });
  }

  /** In the level's metres. */
  positionOf(emitter: Emitter): Vector | undefined {
    return this.poseOf(emitter)?.position;
  }

  /** Its source stays where it is, until `end`. Returns the source's id, if it has one. */
  release(sound: Sound): number | undefined {
    const placed = this.placed.get(sound);
    this.held.delete(sound);
    this.staleTraits.delete(sound);
    this.placed.delete(sound);
    return placed?.id;
  }

  keepTail(id: number): void {
    this.frontEnd.keepTail(id);
  }

  end(id: number | undefined): void {
    if (id !== undefined) this.frontEnd.end(id);
  }

  get all(): ReadonlyMap<Sound, Readonly<PlacedSource>> {
    return this.placed;
  }

  /** The players that move by themselves, and not with the listener. */
  *freeNodes(): Generator<Node3D> {
    for (const [{ emitter }, { solvedAs }] of this.placed)
      if (emitter?.isAtNode && !solvedAs.traits.isAttachedToListener && isInTree(emitter.node as Node3D))
        yield emitter.node as Node3D;
  }

  travelSeconds(emitter: Emitter): number {
    const { settings, listener } = this.now();
    return distance(this.poseOf(emitter)?.position ?? listener, listener) / settings.speed_of_sound || 0;
  }

  /** Returns a function that tells whether the sound's paths still hold: nothing has moved or been rebuilt since. */
  snapshot(sound: Sound): () => boolean {
    const situation = () => ({
      ...this.now(),
      revision: this.level.revision,
      parameters: sound.emitter?.parameters,
      position: (sound.emitter && this.poseOf(sound.emitter)?.position) ?? NOWHERE.position,
    });
    const then = situation();
    // A change that no tick has answered yet is not in the sound's table.
    then.settings = this.solvedSettings ?? then.settings;
    return () => {
      const { settings, revision, parameters, listener, position } = situation();
      const movedMetres = distance(listener, then.listener) + distance(position, then.position);
      const isSame = settings === then.settings && revision === then.revision && parameters === then.parameters;
      return isSame && movedMetres < STILL_METRES;
    };
  }

  /** Of its direct sound. */
  delaySeconds({ emitter, flags }: Sound): number {
    return emitter && flags.isInRoom && this.now().settings.travel_time ? this.travelSeconds(emitter) : 0;
  }

  /** Each tick: tells the simulation what has changed. Only the search for bodies round sources waits for time. */
  report(hasTime: () => boolean): void {
    const { settings, listener } = this.now();
    if (this.level.revision !== this.levelRevision) for (const sound of this.placed.keys()) this.staleTraits.add(sound);
    this.levelRevision = this.level.revision;
    const rows = new Float64Array(this.placed.size * SourcePoseRow.stride);
    const nodes: object[] = [];
    const elsewhere = [...this.held.sounds].flatMap(({ emitter }) => (emitter && this.positionOf(emitter)) ?? []);
    this.placed.forEach((placed, sound) => {
      const { emitter } = sound;
      const { solvedAs } = placed;
      if (!emitter) return;
      if (emitter.isAtNode)
        rows[SourcePoseRow.stride * (nodes.push(emitter.node as object) - 1) + SourcePoseRow.id] = placed.id;
      else if (!emitter.bed) elsewhere.push(this.reportPose(placed, emitter, settings));
      else this.reportPose(placed, emitter, settings);
      if (emitter.parameters !== solvedAs.parameters || settings !== solvedAs.settings)
        this.updateTraits(sound, settings);
    });
    for (const sound of this.staleTraits) {
      this.updateTraits(sound, settings);
      if (!hasTime()) break;
    }
    native.readPoses(nodes, rows, settings.units_per_metre, levelSpace.offset);
    const unusable = this.frontEnd.moveAll(rows);
    this.level.focus.set(listener, rows, elsewhere);
    for (const [{ emitter }, { id }] of unusable.length > 0 ? this.placed : [])
      if (emitter && unusable.includes(id)) warnOfPose(emitter);
    this.reportedUpTo = this.newestId;
    this.reportedSettings = settings;
  }

  get hasPitches(): boolean {
    return this.pitches.size > 0;
  }

  takePitches(pitches: { id: number; pitch: number }[]): void {
    this.pitches = new Map(pitches.map(({ id, pitch }) => [id, pitch]));
    this.solvedUpTo = this.reportedUpTo;
    this.solvedSettings = this.reportedSettings;
  }

  /** The Doppler effect, while travel time is off. Undefined until a tick has told. */
  pitchFactorOf(sound: Sound): number | undefined {
    const id = this.placed.get(sound)?.id ?? 0;
    return id > this.solvedUpTo ? undefined : (this.pitches.get(id) ?? 1);
  }

  private place(sound: Sound, begin: (traits: SourceTraits, pose: SourcePose) => number): void {
    const { emitter } = sound;
    if (!emitter) return;
    const { settings } = this.now();
    const pose = this.poseOf(emitter, settings) ?? NOWHERE;
    const traits = this.traitsOf(sound, emitter, settings, pose);
    const id = begin(traits, pose);
    const solvedAs = { parameters: emitter.parameters, settings, traits };
    this.placed.set(sound, { id, emitter, pose, solvedAs });
    this.newestId = id;
  }

  private updateTraits(sound: Sound, settings: Settings): void {
    this.staleTraits.delete(sound);
    const { emitter } = sound;
    const placed = this.placed.get(sound);
    if (!emitter || !placed) return;
    const { parameters } = emitter;
    const before = placed.solvedAs;
    const traits = this.traitsOf(sound, emitter, settings, this.poseOf(emitter, settings) ?? placed.pose);
    placed.solvedAs = { parameters, settings, traits };
    if (parameters !== before.parameters || settings !== before.settings || !isInSameBodies(traits, before.traits))
      this.frontEnd.setTraits(placed.id, traits);
  }

  /** Returns where it is. */
  private reportPose(placed: PlacedSource, emitter: Emitter, settings: Settings): Vector {
    const pose = this.poseOf(emitter, settings);
    if (pose && distance(pose.position, placed.pose.position) + distance(pose.forwards, placed.pose.forwards) > 0) {
      placed.pose = pose;
      this.frontEnd.move(placed.id, pose);
    }
    return placed.pose.position;
  }

  private poseOf(emitter: Emitter, settings = this.now().settings): SourcePose | undefined {
    const placed = emitter.placement();
    if (!placed) return undefined;
    const position = levelSpace.pointOf(placed.origin, settings.units_per_metre);
    const { z } = placed.basis;
    if (isUsablePoint(position) && isFiniteVector(z)) return { position, forwards: scale(unit(z), -1) };
    warnOfPose(emitter);
    return undefined;
  }

  private traitsOf(sound: Sound, emitter: Emitter, settings: Settings, { position }: SourcePose): SourceTraits {
    return traitsInLevel(this.level, emitter, { settings, position, isLoop: sound.isLoop });
  }
}
