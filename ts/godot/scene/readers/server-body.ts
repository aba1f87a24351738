// Reads the colliders of a body that has no node, from its record.
import { ifAlive } from "../../common/nodes.ts";
import { type Collider, labelOfEntry } from "../collider-entry.ts";
import { warnOfFlaws } from "../mesh-warnings.ts";
import type { ServerBody } from "../server-bodies/server-body.ts";
import { TooManyTriangles } from "../shape-cache.ts";
import { resultOf, type Task } from "../task-queue.ts";
import { colliderOf, isOnLayers, type ReaderContext } from "./reader-context.ts";

export function* readServerBody({ tag, owner, layers, shapes }: ServerBody, context: ReaderContext): Task {
  const { entry, inheritedMetadata, settings } = context;
  if (!isOnLayers(layers, settings)) return;
  const { materials } = inheritedMetadata;
  const own =
    tag === null || tag === undefined ? undefined : materials.ofTag(tag, () => labelOfEntry(entry), "its material");
  const node = ifAlive(owner);
  const material = own !== undefined ? own : node ? materials.inheritedBy(node) : materials.fallback;
  const colliders: Collider[] = [];
  for (const { converted, placed, isEnabled } of shapes) {
    if (isEnabled && converted.hasTooManyTriangles) throw new TooManyTriangles();
    if (!isEnabled || !converted.fitted) continue;
    const fitted = yield* resultOf(converted.fitted);
    warnOfFlaws(fitted.shape, () => labelOfEntry(entry));
    colliders.push(colliderOf(fitted, placed, { material, isTagged: own !== undefined, wallCheck: "alwaysStays" }));
  }
  if (colliders.length > 0) context.section(0, colliders);
}
