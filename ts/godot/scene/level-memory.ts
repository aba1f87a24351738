// Keeps the script's heap from being searched while a level grows, and gives memory back once it has shrunk or been built.

/**
 * The heap that a level is expected to need, as a rough estimate. QuickJS searches its whole heap for cycles whenever
 * that has grown by half, which takes 60 ms among 5,000 bodies. More puts that off, and keeps garbage for longer.
 */
const HEAP_BYTES = { base: 10e6, entry: 10e3 };
/** Roughly what is freed with each, and after each has been built. What one chunk frees, the next uses again. */
const FREED_BYTES = { entry: 6e3, triangle: 200 };
/**
 * Less than this is left to be used again. Giving memory back holds the allocator's locks for milliseconds, and Godot's
 * mixer waits for one of them. Chosen by hand.
 */
const WORTHWHILE_BYTES = 20e6;
/** The simulation holds the last worlds for a few ticks more. */
const QUIET_SECONDS = 1;

export interface Allocators {
  expectHeap(bytes: number, isSooner: boolean): void;
  returnMemory(): void;
}

export class LevelMemory {
  private entries = 0;
  /** Since memory was last given back. */
  private mostEntries = 0;
  private mostTriangles = 0;
  private fewestTriangles = 0;
  private quietSinceSeconds?: number;

  constructor(private readonly allocators: Allocators) {}

  /** Call it after each reading. */
  follow(seconds: number, entries: number, triangles: number, isBusy: () => boolean): void {
    const heapBytes = HEAP_BYTES.base + HEAP_BYTES.entry * entries;
    if (entries > this.entries) this.allocators.expectHeap(heapBytes, false);
    this.entries = entries;
    this.mostEntries = Math.max(this.mostEntries, entries);
    this.mostTriangles = Math.max(this.mostTriangles, triangles);
    this.fewestTriangles = Math.min(this.fewestTriangles, triangles);
    const freedBytes =
      FREED_BYTES.entry * (this.mostEntries - entries) +
      FREED_BYTES.triangle * (this.mostTriangles - this.fewestTriangles);
    this.quietSinceSeconds =
      freedBytes < WORTHWHILE_BYTES || isBusy() ? undefined : (this.quietSinceSeconds ?? seconds);
    if (seconds - (this.quietSinceSeconds ?? seconds) < QUIET_SECONDS) return;
    this.quietSinceSeconds = undefined;
    this.mostEntries = entries;
    this.mostTriangles = triangles;
    this.fewestTriangles = triangles;
    this.allocators.expectHeap(heapBytes, true);
    this.allocators.returnMemory();
  }
}
