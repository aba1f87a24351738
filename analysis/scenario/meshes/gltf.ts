// glTF 2.0, as text or binary: the triangles of its scene, where its nodes put them.
import { dirname, resolve } from "node:path";
import { type Document, Logger, PlatformIO, Primitive } from "@gltf-transform/core";
import { Matrix4, Vector3 } from "three";
import { readInput } from "../../../support/read-input.ts";
import { UserError } from "../../../support/user-error.ts";
import { LIMITS } from "../limits.ts";
import { Triangles } from "./triangles.ts";

/** Without these the triangles cannot be known. All others are about looks. */
const UNREAD_EXTENSIONS = /draco|meshopt|gpu_instancing/;

/** It reads local files alone, within the limit. */
class LimitedIO extends PlatformIO {
  protected override dirname(uri: string): string {
    return dirname(uri);
  }

  protected override resolve(base: string, path: string): string {
    return resolve(base, decodeURIComponent(path));
  }

  protected override readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: "text"): Promise<string>;
  protected override async readURI(uri: string, type: "view" | "text"): Promise<Uint8Array | string> {
    const bytes = new Uint8Array(readInput(uri, LIMITS.meshMegabytes));
    return type === "text" ? new TextDecoder().decode(bytes) : bytes;
  }
}

async function readDocument(file: string, triangles: Triangles): Promise<Document> {
  const io = new LimitedIO().setLogger(new Logger(Logger.Verbosity.SILENT)).setStrictResources(false);
  const { json, resources } = await io.readAsJSON(file);
  const unread = json.extensionsUsed?.find((name) => UNREAD_EXTENSIONS.test(name));
  if (unread) triangles.refuse(`it uses ${unread}. Export it without compression or instancing`);
  if (json.accessors?.some(({ count }) => !(count <= 3 * LIMITS.triangles)))
    triangles.refuse(`it has over ${LIMITS.triangles} triangles, which is the limit`);
  return io.readJSON({ json: { ...json, extensionsUsed: [], extensionsRequired: [] }, resources });
}

/** Of each triangle, as places in the primitive's list of indices. */
function* cornersOf(mode: number, count: number): Generator<number[]> {
  const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
  for (let i = 0; i + 2 < count; i += mode === TRIANGLES ? 3 : 1) {
    if (mode === TRIANGLES) yield [i, i + 1, i + 2];
    if (mode === TRIANGLE_STRIP) yield i % 2 ? [i + 1, i, i + 2] : [i, i + 1, i + 2];
    if (mode === TRIANGLE_FAN) yield [0, i + 1, i + 2];
  }
}

function addPrimitive(triangles: Triangles, primitive: Primitive, placed: Matrix4): void {
  const [positions, indices] = [primitive.getAttribute("POSITION"), primitive.getIndices()];
  if (!positions) return;
  const cornerAt = (place: number) => {
    const vertex = positions.getElement(indices?.getScalar(place) ?? place, []);
    return new Vector3().fromArray(vertex).applyMatrix4(placed).toArray();
  };
  for (const places of cornersOf(primitive.getMode(), (indices ?? positions).getCount()))
    triangles.add(primitive.getMaterial()?.getName() ?? "", places.flatMap(cornerAt));
}

export async function readGltf(file: string): Promise<Map<string, number[]>> {
  const triangles = new Triangles(file);
  try {
    const root = (await readDocument(file, triangles)).getRoot();
    (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
      const placed = new Matrix4().fromArray(node.getWorldMatrix());
      for (const primitive of node.getMesh()?.listPrimitives() ?? []) addPrimitive(triangles, primitive, placed);
    });
  } catch (error) {
    if (error instanceof UserError) throw error;
    triangles.refuse(`it is not valid glTF 2.0 (${(error as Error).message.replace(/\.$/, "")})`);
  }
  return triangles.whole();
}
