// Chooses whether a tick's rays are traced on the CPU or the GPU. If the device fails, the same tick is done on the
// CPU.

import type { Handle, Kernels, Rays, World } from "../kernels.ts";
import { reasonOf } from "../kernels.ts";

type Device = Handle<"device">;

/** The simulation thread only. Each throws where the device has failed, and says why. */
export interface DeviceKernels {
  /** The device starts on a thread of its own. A job that takes longer than the timeout is a failure. */
  openDevice(timeoutMs: number): Device;
  isDeviceOpen(device: Device, waits: number): number;
  traceRaysOn(device: Device, world: World, query: Float64Array, previous: [] | [Rays]): Rays;
  traceSkyOn(device: Device, world: World, query: Float64Array, fan: Float64Array): void;
  /** Since it was opened. */
  tracedSegments(device: Device): number;
  sentMeshes(device: Device): number;
}

/** What the main thread has decided. */
export type BackendChoice =
  { backend: "cpu"; reason: string } | { backend: "gpu"; timeoutMs: number; waitsForStart: boolean };

export interface BackendReport {
  backend: "cpu" | "gpu";
  /** Why it is not the GPU. */
  backend_reason: string;
  gpu_legs: number;
  gpu_meshes_sent: number;
}

export const ON_THE_CPU: BackendChoice = { backend: "cpu", reason: "" };

export class Backend {
  private device?: Device;
  /** Devices that are starting or have failed. They are kept, since freeing one would wait for its thread. */
  private readonly busyDevices: Device[] = [];
  private failure?: string;
  private reason = "";

  constructor(
    private readonly kernels: Kernels,
    private readonly devices?: DeviceKernels,
  ) {}

  get isOnDevice(): boolean {
    return this.device !== undefined && this.reason === "";
  }

  /** Call it at the start of each tick. A device that has failed is tried again only after the CPU has been asked for. */
  follow(choice: BackendChoice, world: World): void {
    const { devices } = this;
    if (choice.backend === "cpu" || !devices) {
      if (this.device && !this.isOnDevice) this.busyDevices.push(this.device);
      this.failure = undefined;
      this.device = undefined;
      this.reason = choice.backend === "cpu" ? choice.reason : "there are no device kernels";
      return;
    }
    this.reason = this.failure ?? (this.kernels.voxelGridCount(world) > 0 ? "voxel grids are traced on the CPU" : "");
    if (this.reason) return;
    this.device ??= devices.openDevice(choice.timeoutMs);
    const isOpen = this.attempt((on, device) => on.isDeviceOpen(device, Number(choice.waitsForStart)));
    if (isOpen === 0) this.reason = "the device is starting";
  }

  /** Returns undefined where the CPU has to do the work. */
  attempt<Result>(work: (devices: DeviceKernels, device: Device) => Result): Result | undefined {
    if (!this.devices || !this.device || !this.isOnDevice) return undefined;
    try {
      return work(this.devices, this.device);
    } catch (error) {
      this.failure = reasonOf(error);
      this.reason = this.failure;
      return undefined;
    }
  }

  report(): BackendReport {
    const { devices, device } = this;
    return {
      backend: this.isOnDevice ? "gpu" : "cpu",
      backend_reason: this.reason,
      gpu_legs: devices && device ? devices.tracedSegments(device) : 0,
      gpu_meshes_sent: devices && device ? devices.sentMeshes(device) : 0,
    };
  }
}
