// The clock of the simulation: the sum of frame times, unscaled. Under Movie Maker that is the movie's own time.
import type { Clock } from "../../acoustics/motion/trajectory.ts";
import { Engine, type Node } from "../../bindings/generated/godot.ts";

export class FrameClock {
  private atFrameEnd: Clock = { seconds: 0, sincePhysicsSeconds: 0 };
  private physicsFrames = Engine.get_physics_frames();
  private frameSeconds = 0;

  constructor(private readonly root: Node) {}

  /** Call it at the end of each frame. Returns the frame's length. */
  advance(): number {
    const timeScale = Engine.get_time_scale();
    if (timeScale > 0) this.frameSeconds = this.root.get_process_delta_time() / timeScale;
    this.physicsFrames = Engine.get_physics_frames();
    this.atFrameEnd = {
      seconds: this.atFrameEnd.seconds + this.frameSeconds,
      sincePhysicsSeconds: Engine.get_physics_interpolation_fraction() / Engine.get_physics_ticks_per_second(),
    };
    return this.frameSeconds;
  }

  /** Of the last frame. It asks Godot nothing. */
  get frameEndSeconds(): number {
    return this.atFrameEnd.seconds;
  }

  now(): Clock {
    const steps = Engine.get_physics_frames() - this.physicsFrames;
    if (steps === 0) return this.atFrameEnd;
    const { seconds, sincePhysicsSeconds } = this.atFrameEnd;
    return {
      seconds: seconds - sincePhysicsSeconds + steps / Engine.get_physics_ticks_per_second(),
      sincePhysicsSeconds: 0,
    };
  }
}
