// The Earshot singleton: the listener, sounds without nodes, queries and settings.
import { directionOfSky, energyOfSky } from "../../acoustics/ambience/sky-fan.ts";
import { isFiniteVector, type Vector, vector, ZERO } from "../../acoustics/math/vector.ts";
import type { PathHearing } from "../../acoustics/queries/queries.ts";
import { methodNamed } from "../../bindings/class-db.ts";
import type { AudioBusLayout, AudioStream, Node3D } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import type { Opaque } from "../../bindings/values.ts";
import { type BandValues, PRESETS } from "../../shared/materials.ts";
import { SETTINGS, type SettingName } from "../../shared/settings-table.ts";
import { ifAlive } from "../common/nodes.ts";
import { decibels, float } from "../common/rounding.ts";
import { areUsable } from "../common/value-checks.ts";
import { runningEvents } from "../events/event-system.ts";
import { listenerOverrides } from "../listener/listener-pose.ts";
import { layoutWithoutPrivateBuses } from "../mixer/private-buses.ts";
import { type Runtime, runningRuntime, runtime } from "../runtime/runtime.ts";
import { NO_STATISTICS, type Statistics } from "../runtime/statistics.ts";
import { readSettings, writeSetting } from "../settings.ts";
import { querySourceOf } from "./query-source.ts";
import { EventMembers } from "./singleton-events.ts";

const bands = (value: (band: number) => number) => vector(value(0), value(1), value(2));
const inDb = (energies: BandValues) => bands((band) => decibels(energies[band]));

/** With the listener and the settings as they are now. */
function following(): Runtime | undefined {
  runtime()?.follow();
  return runningRuntime();
}

function describePath(heard: PathHearing) {
  const { directEnergy, reverberantEnergy, wholeEnergy, openEnergy, unoccludedShare, delaySeconds, direction } = heard;
  const total = inDb(wholeEnergy);
  const kept = (band: number) => decibels(wholeEnergy[band]) - decibels(openEnergy[band]);
  return {
    level_db: float(total.y),
    bands_db: total,
    direct_db: inDb(directEnergy),
    reverb_db: inDb(reverberantEnergy),
    occlusion_db: float(Math.max(-decibels(unoccludedShare), 0)),
    muffling_db: float(Math.max(kept(0) - kept(2), 0)),
    delay: float(delaySeconds),
    direction,
  };
}

export class Earshot extends EventMembers {
  get listener(): Node3D | null {
    return ifAlive(listenerOverrides.listener);
  }
  set listener(node: Node3D | null) {
    listenerOverrides.listener = node;
  }

  get trace_from(): Node3D | null {
    return ifAlive(listenerOverrides.traceFrom);
  }
  set trace_from(node: Node3D | null) {
    listenerOverrides.traceFrom = node;
  }

  get head_rotation(): Vector {
    return listenerOverrides.headRotation;
  }
  set head_rotation(rotation: Vector) {
    if (!isFiniteVector(rotation)) warnOnce("Earshot.head_rotation is not finite. The head faces ahead.");
    listenerOverrides.headRotation = isFiniteVector(rotation) ? rotation : ZERO;
  }

  play(stream: AudioStream | null, position: Vector, options: Record<string, unknown>): number {
    if (!stream) warnOnce("Earshot.play was given no stream.");
    runningRuntime()?.level.originShifts.follow();
    return (stream && runtime()?.nodelessSounds.play(stream, position, options)) ?? 0;
  }

  stop(id: number): void {
    runningEvents()?.withdraw(id);
    runningRuntime()?.nodelessSounds.stop(id);
  }

  stop_all(): void {
    runningEvents()?.withdrawAll();
    runningRuntime()?.nodelessSounds.stopAll();
  }

  is_playing(id: number): boolean {
    return Boolean(runningRuntime()?.nodelessSounds.isPlaying(id) || runningEvents()?.isPending(id));
  }

  cut_tails(): void {
    runningRuntime()?.voices.cutTails();
  }

  notify_teleport(): void {
    runningRuntime()?.acoustics.frontEnd.cutListener();
  }

  register_body(body: Opaque<"RID">, material: unknown): void {
    const isValid = methodNamed("is_valid").call(body);
    if (!isValid)
      warnOnce("Earshot.register_body was given an empty RID. Pass what PhysicsServer3D.body_create returns.");
    const running = isValid ? runtime() : undefined;
    running?.level.originShifts.follow();
    running?.level.serverBodies.register(body, material ?? null, running.acoustics.physics.canBeAsked);
  }

  unregister_body(body: Opaque<"RID">): void {
    runtime()?.level.serverBodies.unregister(body);
  }

  query_path(from: unknown, to: Vector, withReverb: boolean): Record<string, unknown> {
    const sound = querySourceOf(from);
    if (!sound || !areUsable("query_path", to)) return {};
    runtime()?.followListener();
    const running = runningRuntime();
    const heard = running?.queries.hearPath(sound, running.inMetres(to), running.settings, withReverb);
    return heard ? describePath(heard) : {};
  }

  query_room(): Record<string, unknown> {
    const running = following();
    const { heard, room } = running?.queries.hearRoom(running.timeBudgetOfQuery()) ?? {};
    if (!heard || !room) return {};
    return {
      decay: bands((band) => heard.decaySeconds[band]),
      reverb_db: inDb(heard.reverberantEnergy),
      mean_free_path: float(room.freePathMetres),
      absorption: bands((band) => room.absorption[band]),
      volume: float(room.cubicMetres),
      openness: float(room.openness),
    };
  }

  query_sky(): Record<string, unknown> {
    const sky = following()?.queries.hearSky();
    if (!sky) return {};
    return {
      openness: float(sky.openness),
      enclosure: float(sky.enclosure),
      roof_exposure: float(sky.roofExposure),
      bands_db: inDb(energyOfSky(sky)),
      direction: directionOfSky(sky),
    };
  }

  get_enclosure(position: Vector): number {
    const running = areUsable("get_enclosure", position) ? runtime() : undefined;
    return running?.queries.measuredAt("enclosure", running.inMetres(position)) ?? 0;
  }

  get_geometry(): Record<string, unknown>[] {
    const running = following();
    const all = running?.queries.listGeometry(running.settings.units_per_metre) ?? [];
    return all.map(({ corners, fill, solid, material }) => ({
      faces: native.packFloats(corners, "to_vector3_array"),
      fill,
      solid,
      absorption: bands((band) => material.absorption[band]),
      scattering: bands((band) => material.scattering[band]),
      transmission_loss_db: bands((band) => material.transmissionLossDb[band]),
      thickness: float(material.thicknessMetres),
      absorption_octaves: Float32Array.from(material.absorptionOctaves ?? []),
      scattering_octaves: Float32Array.from(material.scatteringOctaves ?? []),
    }));
  }

  generate_bus_layout(): AudioBusLayout {
    return layoutWithoutPrivateBuses();
  }

  get_material_presets(): string[] {
    return Object.keys(PRESETS);
  }

  get_statistics(): Statistics {
    return runningRuntime()?.statistics() ?? NO_STATISTICS;
  }
}

for (const name of Object.keys(SETTINGS) as SettingName[]) {
  Object.defineProperty(Earshot.prototype, name, {
    get: () => readSettings()[name],
    set: (value) => writeSetting(name, value),
  });
}
