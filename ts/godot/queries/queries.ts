// Answers what game logic and the voice budget ask about the level. Points are in metres.

import { LIFT_METRES, opennessAt } from "../../acoustics/ambience/openness.ts";
import { castFan, type Sky, skyOf } from "../../acoustics/ambience/sky-fan.ts";
import { DEFAULT_TRAITS } from "../../acoustics/conditions.ts";
import type { Observation, TimeBudget } from "../../acoustics/front-end.ts";
import { type Faces, listFaces } from "../../acoustics/geometry/triangle-list.ts";
import type { RayCaster } from "../../acoustics/kernels.ts";
import { add, compose, type Vector, vector } from "../../acoustics/math/vector.ts";
import { Prober } from "../../acoustics/probe/prober.ts";
import { castProbe, type Room, roomOf } from "../../acoustics/probe/room.ts";
import { hear, hearPath, type PathHearing, shareHeard } from "../../acoustics/queries/queries.ts";
import { type SceneSnapshot, sceneInWorld } from "../../acoustics/scene-snapshot.ts";
import { TUNING } from "../../acoustics/tuning.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { SpatialCache } from "../../events/spatial-cache.ts";
import type { Settings } from "../../shared/settings-table.ts";
import { levelSpace } from "../common/level-space.ts";
import type { ListenerPose } from "../listener/listener-pose.ts";
import type { AcousticScene } from "../runtime/acoustic-scene.ts";
import { frameBudget, LIMITS_MS } from "../runtime/frame-budget.ts";
import { pathQueryOf, type QuerySource } from "./path-query.ts";

/**
 * Movie Maker has no time limit, but should hear what a game would, so measurements are counted too. Chosen by hand:
 * more rank sounds better, and cost rays.
 */
const MAX_MEASUREMENTS_PER_FRAME = 48;

export class Queries {
  /** From the last tick, while an ambience plays. */
  sky?: Sky;
  private readonly openness = new SpatialCache((point) =>
    this.measureIfTime((_, rayCaster) => opennessAt(native, rayCaster, point)),
  );
  private readonly enclosure = new SpatialCache((point) =>
    this.measureIfTime((_, rayCaster) => this.skyAt(rayCaster, add(point, vector(0, LIFT_METRES, 0))).enclosure),
  );
  /** The scene that this frame's measurements use, and how many there have been. */
  private frameMeasurements?: { observation: Observation; scene: SceneSnapshot; count: number };
  private mustAnswer = false;

  constructor(
    private readonly acoustics: AcousticScene,
    private readonly listenerPose: ListenerPose,
  ) {}

  advance(seconds: number): void {
    for (const cache of [this.openness, this.enclosure]) cache.advance(seconds, this.listenerPose.position);
  }

  endFrame(): void {
    this.frameMeasurements = undefined;
  }

  /** Always measures, whatever the frame's budget, since a game could not tell a substitute from a real answer. */
  measuredAt(figure: "openness" | "enclosure", point: Vector): number {
    this.mustAnswer = true;
    try {
      return this.figureAt(figure, point);
    } finally {
      this.mustAnswer = false;
    }
  }

  figureAt(figure: "openness" | "enclosure", point: Vector): number {
    this.acoustics.isQueried = true;
    // Once the frame's time is spent, the value at the listener stands in for a place that has not been measured.
    return this[figure].at(point) ?? this[figure].lastKnownAt(this.listenerPose.position) ?? 0;
  }

  /** Undefined where this frame has no time left for it. */
  shareHeard(point: Vector): number | undefined {
    return this.measureIfTime(({ observation, scene }) =>
      shareHeard(
        scene,
        point,
        this.acoustics.frontEnd.readingOf({ position: point, traits: DEFAULT_TRAITS }, observation, false),
      ),
    );
  }

  hearPath(sound: QuerySource, to: Vector, settings: Settings, withReverb: boolean): PathHearing | undefined {
    const { acoustics } = this;
    acoustics.level.focus.ask(to, levelSpace.pointOf(sound.placed.origin, settings.units_per_metre));
    acoustics.prepareToAnswer();
    if (!this.canAnswer()) return undefined;
    const observation = { ...acoustics.observe(), listener: to };
    const scene = acoustics.frontEnd.sceneElsewhere(observation);
    const query = { ...pathQueryOf(sound, acoustics.level, settings), withReverb };
    if (!observation.rayCaster) return hearPath(scene, query);
    const { pose, traits } = query;
    const prober = new Prober(native);
    const context = { rayCaster: observation.rayCaster, conditions: scene.conditions, listener: to, seconds: 0 };
    if (withReverb) prober.followListener(context);
    return hearPath(scene, {
      ...query,
      reading: prober.read({ position: pose.position, traits }, context, withReverb),
    });
  }

  /** A sound made at the listener, and the probe's figures of the space. Undefined where there is no listener. */
  hearRoom(
    timeBudget: TimeBudget | undefined,
  ): { heard: Pick<Room, "decaySeconds" | "reverberantEnergy">; room: Room } | undefined {
    const { frontEnd } = this.acoustics;
    if (!this.listenerPose.node) return undefined;
    const observation = this.acoustics.observe();
    const scene = frontEnd.sceneAtListener(observation, timeBudget);
    if (scene.conditions.late === "probe") {
      const room = frontEnd.listenerRoom(observation);
      return { heard: room, room };
    }
    const { position } = sceneInWorld(scene).listener;
    const site = { origin: position, ignoredBody: 0, seed: 0 };
    const { sums } = castProbe(native, native.rayCasterOfWorld(observation.geometry.world), scene.conditions, site);
    return { heard: hear(scene, scene.listener.position), room: roomOf(sums, scene.conditions) };
  }

  /** At the listener: what an ambience is being played with, or else one thin fan. */
  hearSky(): Sky | undefined {
    if (!this.listenerPose.node || this.sky) return this.sky;
    const rayCaster = this.canAnswer() && this.acoustics.rayCaster();
    return rayCaster ? this.skyAt(rayCaster, this.listenerPose.position) : undefined;
  }

  /** In the game's units, not metres. */
  listGeometry(unitsPerMetre: number): Faces[] {
    this.acoustics.isQueried = true;
    this.acoustics.observe();
    const intoUnits = levelSpace.intoGame(unitsPerMetre);
    const solids = this.acoustics.level.geometry
      .solids()
      .map((solid) => ({ ...solid, transform: compose(intoUnits, solid.transform) }));
    return listFaces(native, solids);
  }

  private canAnswer(): boolean {
    const { canSolve } = this.acoustics;
    if (!canSolve)
      warnOnce(
        "The physics runs on its own thread, so the probe can answer Earshot's queries only in _physics_process.",
      );
    return canSolve;
  }

  private skyAt(rayCaster: RayCaster, listener: Vector): Sky {
    const { airPerMetre } = this.acoustics.frontEnd.conditions;
    return skyOf(castFan(native, rayCaster, TUNING.thinSkyFan, { listener, airPerMetre, seed: 0 }), 1);
  }

  private measureIfTime(
    measure: (frame: { observation: Observation; scene: SceneSnapshot }, rayCaster: RayCaster) => number,
  ): number | undefined {
    const { acoustics } = this;
    const hasTime =
      (this.frameMeasurements?.count ?? 0) < MAX_MEASUREMENTS_PER_FRAME && frameBudget.isUnder(LIMITS_MS.measuring);
    // The first of a frame is always made, so that there is something to go by.
    if ((!hasTime && this.frameMeasurements && !this.mustAnswer) || !acoustics.canSolve) return undefined;
    if (!this.frameMeasurements) {
      const observation = acoustics.observe(frameBudget.isLockstep);
      this.frameMeasurements = { observation, scene: acoustics.frontEnd.sceneElsewhere(observation), count: 0 };
    }
    const { observation } = this.frameMeasurements;
    if (observation.rayCaster && !acoustics.physics.canBeAsked) return undefined;
    this.frameMeasurements.count++;
    return measure(
      this.frameMeasurements,
      observation.rayCaster ?? native.rayCasterOfWorld(observation.geometry.world),
    );
  }
}
