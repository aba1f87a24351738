// Chooses where a tick's rays are walked. Whatever goes wrong with a device, the same tick is done on the CPU.
import type { Handle, Kernels, Rays, World } from "../kernels.ts";

export type Device = Handle<"device">;

/** The simulation thread only. Each throws where the device has failed, and says why. */
export interface DeviceKernels {
  /** It starts on a thread of its own. An errand that takes longer than this is a failure. */
  openDevice(patienceMs: number): Device;
  isDeviceOpen(device: Device, waits: number): number;
  traceRaysOn(device: Device, world: World, query: Float64Array): Rays;
  traceSkyOn(device: Device, world: World, query: Float64Array, fan: Float64Array): void;
  /** Since it was opened. */
  walkedLegs(device: Device): number;
  sentMeshes(device: Device): number;
}

/** What the main thread has decided. */
export type BackendWish =
  { backend: "cpu"; reason: string } | { backend: "gpu"; patienceMs: number; waitsForStart: boolean };

export interface BackendReport {
  backend: "cpu" | "gpu";
  /** Why it is not the GPU. */
  backend_reason: string;
  gpu_legs: number;
  gpu_meshes_sent: number;
}

export const ON_THE_CPU: BackendWish = { backend: "cpu", reason: "" };

export class Backend {
  private device?: Device;
  /** To let go of one that is starting or has failed would wait for its thread. */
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
  follow(wish: BackendWish, world: World): void {
    const { devices } = this;
    if (wish.backend === "cpu" || !devices) {
      if (this.device && !this.isOnDevice) this.busyDevices.push(this.device);
      this.failure = undefined;
      this.device = undefined;
      this.reason = wish.backend === "cpu" ? wish.reason : "there are no device kernels";
      return;
    }
    this.reason = this.failure ?? (this.kernels.volumeCount(world) > 0 ? "voxel grids are traced on the CPU" : "");
    if (this.reason) return;
    this.device ??= devices.openDevice(wish.patienceMs);
    const isOpen = this.attempt((on, device) => on.isDeviceOpen(device, Number(wish.waitsForStart)));
    if (isOpen === 0) this.reason = "the device is starting";
  }

  /** Undefined where it is for the CPU to do. */
  attempt<Result>(work: (devices: DeviceKernels, device: Device) => Result): Result | undefined {
    if (!this.devices || !this.device || !this.isOnDevice) return undefined;
    try {
      return work(this.devices, this.device);
    } catch (error) {
      this.failure = (error as Error).message.replace(/^\w+: /, "");
      this.reason = this.failure;
      return undefined;
    }
  }

  report(): BackendReport {
    const { devices, device } = this;
    return {
      backend: this.isOnDevice ? "gpu" : "cpu",
      backend_reason: this.reason,
      gpu_legs: devices && device ? devices.walkedLegs(device) : 0,
      gpu_meshes_sent: devices && device ? devices.sentMeshes(device) : 0,
    };
  }
}
