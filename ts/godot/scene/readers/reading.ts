// One reading of one entry: what its reader is given, and what that has named and used.
import type { FittedShape } from "../../../acoustics/geometry/shapes.ts";
import type { WatchedGetters } from "../../../bindings/change-watch.ts";
import type { Resource } from "../../../bindings/generated/godot.ts";
import type { ActiveGeometry } from "../active-geometry.ts";
import type { Collider, ColliderEntry } from "../collider-entry.ts";
import type { Task } from "../task-queue.ts";
import type { ReaderContext } from "./reader-context.ts";

/** There is one for each body of a level, so its members are only declared: QuickJS would set each of them twice. */
export class Reading implements ReaderContext {
  declare readonly entry: ColliderEntry;
  declare readonly settings: ReaderContext["settings"];
  declare readonly shapeCache: ReaderContext["shapeCache"];
  declare readonly inheritedMetadata: ReaderContext["inheritedMetadata"];
  declare readonly bodyReader: ReaderContext["bodyReader"];
  declare readonly watched: WatchedGetters[];
  declare private readonly activeGeometry: ActiveGeometry;
  /** The sections from before that have not been named. Undefined where there were none. */
  declare private readonly unnamed?: Set<number>;
  declare private usedShapes?: Set<unknown>;

  constructor(
    entry: ColliderEntry,
    reader: Pick<ReaderContext, "settings" | "shapeCache">,
    parts: Pick<ReaderContext, "inheritedMetadata" | "bodyReader"> & { activeGeometry: ActiveGeometry },
  ) {
    this.entry = entry;
    this.watched = [];
    this.settings = reader.settings;
    this.shapeCache = reader.shapeCache;
    this.inheritedMetadata = parts.inheritedMetadata;
    this.bodyReader = parts.bodyReader;
    this.activeGeometry = parts.activeGeometry;
    if (entry.sections.size > 0) this.unnamed = new Set(entry.sections.keys());
  }

  watch(...watched: WatchedGetters[]): void {
    for (let index = 0; index < watched.length; index++) this.watched.push(watched[index]);
  }

  fittedShapeOf(resource: Resource): Task<FittedShape | undefined> {
    this.usedShapes ??= new Set();
    return this.shapeCache.of(resource, this.entry, this.watched, this.usedShapes);
  }

  section(key: number, colliders: Collider[] | undefined = this.entry.sections.get(key)?.colliders): void {
    this.unnamed?.delete(key);
    if (colliders) this.activeGeometry.setSection(this.entry, key, colliders);
  }

  /** At its end. It also lets go of the shapes that are no longer used. */
  dropUnnamed(): void {
    const { entry, usedShapes } = this;
    if (this.unnamed) for (const key of this.unnamed) this.activeGeometry.dropSection(entry, key);
    if (!entry.cachedShapes || entry.cachedShapes.size === usedShapes?.size) return;
    this.shapeCache.release(
      entry,
      [...entry.cachedShapes].filter((cached) => !usedShapes?.has(cached)),
    );
  }
}
