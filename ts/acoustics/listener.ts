// Follows the listener through the world, and aboard a vehicle in that vehicle's coordinates as well.

import type { GeometrySnapshot } from "./geometry/world.ts";
import type { Kernels, World } from "./kernels.ts";
import { packTransforms } from "./math/arrays.ts";
import { compose, distance, invertRigid, type Transform, type Vector, ZERO } from "./math/vector.ts";
import {
  advanceTrajectory,
  type Clock,
  copyOfTrajectory,
  positionAt,
  startTrajectory,
  type Trajectory,
} from "./motion/trajectory.ts";
import { findCabin, pointAboard, pointInWorld, type Vehicle } from "./motion/vehicle.ts";
import { LISTENER_REACH_METRES, place } from "./placement/placement.ts";
import type { GameState, Listener } from "./scene-snapshot.ts";

/** The game at the moment of a call. */
export interface ListenerObservation {
  clock: Clock;
  geometry: GeometrySnapshot;
  listener: Vector;
  /** The listener's `doppler_tracking` is on. */
  tracksDoppler?: boolean;
}

interface Boarding {
  piece: number;
  /** The inverse of that piece's pose when the listener boarded. */
  fromBoarding: Transform;
  vehicle: Vehicle;
  /** The world that the vehicle was found in, and the same in its coordinates. */
  world: World;
  movedWorld: World;
  inWorld: Trajectory;
  /** Of that world. */
  motionMetres: number;
  seconds: number;
}

/**
 * Caps geometry motion aboard. What moves then is mostly the world outside, which changes the sound inside little.
 * Chosen by hand, as a slow walk: more makes the reverb noisier, and less follows a tunnel later.
 */
const MAX_MOTION_METRES_PER_SECOND = 1;
/** Beyond this, nothing is heard and sums lose their precision. */
export const FARTHEST_METRES = 1e8;

export function isUsablePoint(point: Vector): boolean {
  return Math.abs(point.x) + Math.abs(point.y) + Math.abs(point.z) < FARTHEST_METRES;
}

export function listenerOn(trajectory: Trajectory, { clock, tracksDoppler = false }: ListenerObservation): Listener {
  const { position: reported, velocity, teleports } = trajectory;
  return { position: positionAt(trajectory, clock.seconds), reported, velocity, teleports, tracksDoppler };
}

export class ListenerFollower {
  /** In the coordinates that the scene is solved in. */
  private trajectory?: Trajectory;
  private boarding?: Boarding;
  /** Counts the changes of those coordinates. */
  private serial = 0;
  private excessMotionMetres = 0;
  private isCut = false;

  constructor(private readonly kernels: Kernels) {}

  /** Counts its teleports. */
  get teleports(): number {
    return this.trajectory?.teleports ?? 0;
  }

  /** Its next position counts as a teleport, however near it is. */
  cut(): void {
    this.isCut = true;
  }

  /** Between ticks, only a teleport is recorded: short steps would make its speed noisy. */
  follow(observation: ListenerObservation, isTick: boolean): Pick<GameState, "geometry" | "listener" | "vehicle"> {
    // A listener at an unusable position stays where it last was.
    const position = isUsablePoint(observation.listener) ? observation.listener : this.lastInWorld();
    this.followVehicle(observation, position);
    const { boarding, isCut } = this;
    this.isCut = false;
    const step = (last: Trajectory | undefined, to: Vector, world?: World) => {
      if (!last || isCut)
        return {
          ...startTrajectory(to, observation.clock),
          state: "still" as const,
          teleports: last ? last.teleports + 1 : 0,
        };
      const trajectory = isTick ? last : copyOfTrajectory(last);
      advanceTrajectory(trajectory, world ? this.keptOnItsSide(world, to, last.position) : to, observation.clock, 0);
      return trajectory;
    };
    const kept = (trajectory: Trajectory, last?: Trajectory) =>
      isTick || !last || trajectory.teleports !== last.teleports ? trajectory : last;

    const world = boarding?.movedWorld ?? observation.geometry.world;
    const trajectory = step(
      this.trajectory,
      boarding ? pointAboard(boarding.vehicle, position, this.trajectory?.position) : position,
      world,
    );
    this.trajectory = kept(trajectory, this.trajectory);
    const { revision, motionMetres } = observation.geometry;
    const geometry =
      this.serial === 0
        ? observation.geometry
        : { world, revision: revision + this.serial, motionMetres: motionMetres - this.excessMotionMetres };
    if (!boarding) return { geometry, listener: listenerOn(trajectory, observation) };
    const inWorld = step(boarding.inWorld, position);
    boarding.inWorld = kept(inWorld, boarding.inWorld);
    const outside = { geometry: observation.geometry, listener: listenerOn(inWorld, observation) };
    return { geometry, listener: listenerOn(trajectory, observation), vehicle: { ...boarding.vehicle, outside } };
  }

  private lastInWorld(): Vector {
    return pointInWorld(this.boarding?.vehicle, this.trajectory?.position ?? ZERO);
  }

  /** A camera that is pressed into a wall stays on the side that it came from. */
  private keptOnItsSide(world: World, point: Vector, towards: Vector): Vector {
    if (distance(point, towards) >= 2 * LISTENER_REACH_METRES) return point;
    return place(this.kernels, world, { point, towards, keepsSide: true, reachMetres: LISTENER_REACH_METRES }).point;
  }

  private followVehicle({ geometry: { world, motionMetres }, clock }: ListenerObservation, point: Vector): void {
    const query = {
      point,
      towards: this.lastInWorld(),
      reachMetres: LISTENER_REACH_METRES,
      piece: this.boarding?.piece,
    };
    const found = findCabin(this.kernels, world, query);
    if (this.boarding && this.boarding.piece !== found?.piece) {
      this.trajectory = { ...this.boarding.inWorld, teleports: this.teleports };
      this.boarding = undefined;
      this.serial++;
    }
    if (!found || this.boarding?.world === world) return;
    const { boarding } = this;
    const { piece, pose, body, low, high } = found;
    const intoBox = invertRigid(pose);
    const fromBoarding = boarding?.fromBoarding ?? intoBox;
    const inWorld = boarding?.inWorld ?? { ...(this.trajectory ?? startTrajectory(point, clock)), teleports: 0 };
    if (boarding) {
      this.excessMotionMetres += Math.max(
        0,
        motionMetres -
          boarding.motionMetres -
          MAX_MOTION_METRES_PER_SECOND * Math.max(clock.seconds - boarding.seconds, 0),
      );
    } else {
      this.serial++;
      this.trajectory &&= { ...startTrajectory(point, clock), teleports: this.teleports };
    }
    const toWorld = compose(pose, fromBoarding);
    const vehicle = { serial: this.serial, body, low, high, intoBox, toWorld, fromWorld: invertRigid(toWorld) };
    const movedWorld = this.kernels.moveWorld(world, packTransforms([vehicle.fromWorld]));
    this.boarding = { piece, fromBoarding, vehicle, world, movedWorld, inWorld, motionMetres, seconds: clock.seconds };
  }
}
