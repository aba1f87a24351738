// Keeps the script's heap from being searched while a level grows, and gives memory back once it has shrunk or been built.
import { native } from "../../bindings/native.ts";
import type { ThreadPool } from "../../bindings/thread-pool.ts";

/**
 * The heap that a level is expected to need, as a rough estimate. QuickJS searches its whole heap for cycles whenever
 * that has grown by half, which takes 60 ms among 5,000 bodies. More puts that off, and keeps garbage for longer.
 */
const HEAP_BYTES = { base: 10e6, entry: 10e3 };
/** Roughly what is freed with each, and after each has been built. */
const FREED_BYTES = { entry: 6e3, triangle: 200 };
/** Giving memory back holds the allocator's lock for milliseconds, so less than this is left to be used again. Chosen by hand. */
const WORTHWHILE_BYTES = 20e6;
/** The simulation holds the last worlds for a few ticks more. */
const QUIET_SECONDS = 1;

export class LevelMemory {
  private entries = 0;
  private triangles = 0;
  private freedBytes = 0;
  private changedSeconds = 0;

  constructor(private readonly threadPool: ThreadPool) {}

  /** Call it after each reading. */
  follow(seconds: number, entries: number, triangles: number, isBusy: () => boolean): void {
    const heapBytes = HEAP_BYTES.base + HEAP_BYTES.entry * entries;
    if (entries > this.entries) native.expectHeap(heapBytes, false);
    const freedBytes =
      FREED_BYTES.entry * Math.max(this.entries - entries, 0) +
      FREED_BYTES.triangle * Math.abs(this.triangles - triangles);
    this.entries = entries;
    this.triangles = triangles;
    if (this.freedBytes < WORTHWHILE_BYTES || isBusy()) this.changedSeconds = seconds;
    this.freedBytes += freedBytes;
    if (seconds - this.changedSeconds < QUIET_SECONDS) return;
    this.freedBytes = 0;
    native.expectHeap(heapBytes, true);
    this.threadPool.returnMemory();
  }
}
