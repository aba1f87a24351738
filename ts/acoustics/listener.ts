// Follows the listener through the world, and aboard a vehicle in that vehicle's coordinates as well.
import { Transform as TransformLayout } from "../shared/layouts.ts";
import type { Stage } from "./geometry/world.ts";
import type { Kernels, World } from "./kernels.ts";
import { compose, distance, invertRigid, type Transform, type Vector, writeTransform, ZERO } from "./math/vector.ts";
import { advanceTrack, type Clock, copyOfTrack, positionAt, startTrack, type Track } from "./motion/trajectory.ts";
import { findEnclosure, pointAboard, pointInWorld, type Vehicle } from "./motion/vehicle.ts";
import { LISTENER_REACH_METRES, place } from "./placement/placement.ts";
import type { Listener, Moment } from "./scene-snapshot.ts";

/** The game at the moment of a call. */
export interface Sighting {
  clock: Clock;
  stage: Stage;
  listener: Vector;
  /** The listener's `doppler_tracking` is on. */
  tracksDoppler?: boolean;
}

interface Ride {
  piece: number;
  /** The inverse of that piece's pose when the listener boarded. */
  fromBoarding: Transform;
  vehicle: Vehicle;
  /** The world that the vehicle was found in, and the same in its coordinates. */
  world: World;
  movedWorld: World;
  inWorld: Track;
  /** Of that world. */
  stir: number;
  seconds: number;
}

/** Aboard, what moves is mostly the world outside, which changes the sound inside no faster than a walk would. */
const MOST_STIR_PER_SECOND = 1;
/** Beyond this, nothing is heard and sums lose their precision. */
export const FARTHEST_METRES = 1e8;

export function isUsablePoint(point: Vector): boolean {
  return Math.abs(point.x) + Math.abs(point.y) + Math.abs(point.z) < FARTHEST_METRES;
}

export function listenerOn(track: Track, { clock, tracksDoppler = false }: Sighting): Listener {
  const { position: reported, velocity, jumps } = track;
  return { position: positionAt(track, clock.seconds), reported, velocity, jumps, tracksDoppler };
}

export class ListenerFollower {
  /** In the coordinates that the scene is solved in. */
  private track?: Track;
  private ride?: Ride;
  /** Counts the changes of those coordinates. */
  private serial = 0;
  private excessStir = 0;
  private isCut = false;

  constructor(private readonly kernels: Kernels) {}

  /** Counts its teleports. */
  get jumps(): number {
    return this.track?.jumps ?? 0;
  }

  /** Its next place is a cut, however near it is. */
  cut(): void {
    this.isCut = true;
  }

  /** Between ticks only a teleport is kept: short steps would make its speed noisy. */
  follow(seen: Sighting, isTick: boolean): Pick<Moment, "stage" | "listener" | "vehicle"> {
    // A listener at no usable place is heard from where it last was.
    const position = isUsablePoint(seen.listener) ? seen.listener : this.lastInWorld();
    this.followVehicle(seen, position);
    const { ride, isCut } = this;
    this.isCut = false;
    const step = (last: Track | undefined, to: Vector, world?: World) => {
      if (!last || isCut)
        return { ...startTrack(to, seen.clock), state: "still" as const, jumps: last ? last.jumps + 1 : 0 };
      const track = isTick ? last : copyOfTrack(last);
      advanceTrack(track, world ? this.keptOnItsSide(world, to, last.position) : to, seen.clock, 0);
      return track;
    };
    const kept = (track: Track, last?: Track) => (isTick || !last || track.jumps !== last.jumps ? track : last);

    const world = ride?.movedWorld ?? seen.stage.world;
    const track = step(this.track, ride ? pointAboard(ride.vehicle, position, this.track?.position) : position, world);
    this.track = kept(track, this.track);
    const { edition, stir } = seen.stage;
    const stage =
      this.serial === 0 ? seen.stage : { world, edition: edition + this.serial, stir: stir - this.excessStir };
    if (!ride) return { stage, listener: listenerOn(track, seen) };
    const inWorld = step(ride.inWorld, position);
    ride.inWorld = kept(inWorld, ride.inWorld);
    const outside = { stage: seen.stage, listener: listenerOn(inWorld, seen) };
    return { stage, listener: listenerOn(track, seen), vehicle: { ...ride.vehicle, outside } };
  }

  private lastInWorld(): Vector {
    return pointInWorld(this.ride?.vehicle, this.track?.position ?? ZERO);
  }

  /** A camera that is pressed into a wall stays on the side that it came from. */
  private keptOnItsSide(world: World, point: Vector, towards: Vector): Vector {
    if (distance(point, towards) >= 2 * LISTENER_REACH_METRES) return point;
    return place(this.kernels, world, { point, towards, keepsSide: true, reachMetres: LISTENER_REACH_METRES }).point;
  }

  private followVehicle({ stage: { world, stir }, clock }: Sighting, point: Vector): void {
    const query = { point, towards: this.lastInWorld(), reachMetres: LISTENER_REACH_METRES, piece: this.ride?.piece };
    const found = findEnclosure(this.kernels, world, query);
    if (this.ride && this.ride.piece !== found?.piece) {
      this.track = { ...this.ride.inWorld, jumps: this.jumps };
      this.ride = undefined;
      this.serial++;
    }
    if (!found || this.ride?.world === world) return;
    const { ride } = this;
    const { piece, pose, body, low, high } = found;
    const intoBox = invertRigid(pose);
    const fromBoarding = ride?.fromBoarding ?? intoBox;
    const inWorld = ride?.inWorld ?? { ...(this.track ?? startTrack(point, clock)), jumps: 0 };
    if (ride) {
      this.excessStir += Math.max(
        0,
        stir - ride.stir - MOST_STIR_PER_SECOND * Math.max(clock.seconds - ride.seconds, 0),
      );
    } else {
      this.serial++;
      this.track &&= { ...startTrack(point, clock), jumps: this.jumps };
    }
    const toWorld = compose(pose, fromBoarding);
    const vehicle = { serial: this.serial, body, low, high, intoBox, toWorld, fromWorld: invertRigid(toWorld) };
    const by = new Float64Array(TransformLayout.stride);
    writeTransform(by, 0, vehicle.fromWorld);
    const movedWorld = this.kernels.moveWorld(world, by);
    this.ride = { piece, fromBoarding, vehicle, world, movedWorld, inWorld, stir, seconds: clock.seconds };
  }
}
