import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Document, NodeIO } from "@gltf-transform/core";
import { Triangle, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { openScenarioText } from "../../../analysis/capture/open-scenario.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { UserError } from "../../../support/user-error.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { scratchFolder } from "../support.ts";

const folder = scratchFolder();
const spots = { sources: { a: [1, 1, 1] }, receivers: { b: [2, 1.5, 2] } };
const open = (geometry: unknown, more = {}) =>
  openScenarioText(JSON.stringify({ geometry, ...spots, ...more }), join(folder, "room.json"));

async function cornersOf(name: string, content: string | Uint8Array, more = {}): Promise<number[]> {
  writeFileSync(join(folder, name), content);
  return (await open(name, more)).pieces.flatMap((piece) => (piece.kind === "mesh" ? piece.corners : []));
}

function areaOf(corners: number[]): number {
  const at = (i: number) => new Vector3().fromArray(corners, i);
  let area = 0;
  for (let i = 0; i < corners.length; i += 9) area += new Triangle(at(i), at(i + 3), at(i + 6)).getArea();
  return area;
}

const SQUARE = "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\n";
const PYRAMID = `${SQUARE}v 2 3 2\n`;

describe("OBJ", () => {
  test("an L-shaped polygon keeps its notch, whichever corner it starts from", async () => {
    const vertices = ["0 0 0", "4 0 0", "4 0 1", "1 0 1", "1 0 4", "0 0 4"].map((vertex) => `v ${vertex}\n`).join("");
    for (let first = 0; first < 6; first++) {
      const face = Array.from({ length: 6 }, (_, i) => 1 + ((first + i) % 6)).join(" ");
      expect(areaOf(await cornersOf("l.obj", `${vertices}f ${face}\n`))).toBeCloseTo(7, 9);
    }
  });

  test("either winding of a closed mesh gives the same faces", async () => {
    const faces = ["1 2 3", "1 3 4", "1 5 2", "2 5 3", "3 5 4", "4 5 1"];
    const wound = (order: number[]) =>
      PYRAMID + faces.map((face) => `f ${order.map((i) => face.split(" ")[i]).join(" ")}\n`).join("");
    expect(await cornersOf("a.obj", wound([0, 2, 1]))).toEqual(await cornersOf("b.obj", wound([0, 1, 2])));
  });

  test("a BOM, tabs, comments, colours, texture indices and a continued line change nothing", async () => {
    const untidy = `\ufeff# A floor\r\nmtllib a.mtl\r\no Floor\r\n${SQUARE.replaceAll("\n", " 1 1 1\r\n")}vt 0 0\nf\t1/1/1  2//1 \\\n 3/1 4 # quad`;
    expect(await cornersOf("untidy.obj", untidy)).toEqual(await cornersOf("tidy.obj", `${SQUARE}f 1 2 3 4`));
  });

  test.for([
    ["v 0,5 0 0\n", "bad.obj:1: a vertex needs three numbers, with a point as the decimal mark"],
    [`${SQUARE}f 1 2\n`, "bad.obj:5: a face needs 3 to"],
    [`${SQUARE}f 1 2 0\n`, "bad.obj:5: a face names a vertex that is missing: 0"],
    [`${SQUARE}v 1e9 0 0\nf 1 2 5\n`, "bad.obj:6: a face has a corner that is not a number, or lies beyond 100000 m"],
  ])("a fault is named with its line (%#)", async ([obj, message]) => {
    await expect(cornersOf("bad.obj", obj)).rejects.toThrow(message);
  });
});

describe("glTF", () => {
  function floor(mode: 4 | 5 | 6, indices: number[]): Document {
    const document = new Document();
    const accessor = () => document.createAccessor().setBuffer(buffer);
    const buffer = document.createBuffer();
    const primitive = document
      .createPrimitive()
      .setMode(mode)
      .setAttribute(
        "POSITION",
        accessor()
          .setType("VEC3")
          .setArray(Float32Array.of(0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1)),
      )
      .setIndices(accessor().setArray(Uint16Array.from(indices)))
      .setMaterial(document.createMaterial("wood"));
    const child = document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setScale([4, 1, 2]);
    document.createScene().addChild(document.createNode().setTranslation([0, -1, 0]).addChild(child));
    return document;
  }
  const binary = () => new NodeIO().writeBinary(floor(4, [0, 1, 2, 0, 2, 3]));

  test.for([
    [4, [0, 1, 2, 0, 2, 3]],
    [5, [0, 1, 3, 2]],
    [6, [0, 1, 2, 3]],
  ] as [4 | 5 | 6, number[]][])(
    "mode %i, as text beside its buffer, stands where its nodes put it",
    async ([mode, indices]) => {
      mkdirSync(join(folder, "my level"), { recursive: true });
      await new NodeIO().write(join(folder, "my level", "floor.gltf"), floor(mode, indices));
      const [piece] = (await open("my level\\floor.gltf")).pieces;
      expect(piece).toMatchObject({ material: PRESETS.wood });
      const corners = piece.kind === "mesh" ? piece.corners : [];
      expect(areaOf(corners)).toBe(8);
      expect(new Set(corners.filter((_, i) => i % 3 === 1))).toEqual(new Set([-1]));
    },
  );

  test("z is up where the scenario or the piece says so", async () => {
    const upright = await cornersOf("floor.glb", await binary(), { up: "z" });
    expect(new Set(upright.filter((_, i) => i % 3 === 2))).toEqual(new Set([1]));
    const [piece] = (await open([{ type: "mesh", file: "floor.glb", up: "z" }])).pieces;
    expect(piece).toMatchObject({ corners: upright });
  });

  test("a missing texture and an extension for looks do not matter, and compression is refused by name", async () => {
    const { json, resources } = await new NodeIO().writeJSON(floor(6, [0, 1, 2, 3]));
    const uri = `data:application/octet-stream;base64,${Buffer.from(Object.values(resources)[0]).toString("base64")}`;
    const using = (name: string) =>
      JSON.stringify({
        ...json,
        buffers: [{ ...json.buffers?.[0], uri }],
        images: [{ uri: "gone.png" }],
        extensionsUsed: [name],
        extensionsRequired: [name],
      });
    expect(areaOf(await cornersOf("a.gltf", `\ufeff${using("KHR_texture_transform")}`))).toBe(8);
    await expect(cornersOf("a.gltf", using("KHR_draco_mesh_compression"))).rejects.toThrow(
      "uses KHR_draco_mesh_compression",
    );
  });

  test("a damaged file is read or refused", async () => {
    const whole = await binary();
    await fuzz(whole, 200, (bytes) => cornersOf("fuzz.glb", bytes));
  });
});

/** Changes, cuts and repeats bytes. Anything thrown must be a message for the user. */
async function fuzz(whole: Uint8Array, rounds: number, read: (bytes: Uint8Array) => Promise<unknown>): Promise<void> {
  const random = seededRandom(8);
  const below = (count: number) => Math.floor(random() * count);
  let refusals = 0;
  for (let round = 0; round < rounds; round++) {
    const bytes = [...whole];
    for (let edit = below(3); edit >= 0; edit--) {
      const from = below(bytes.length);
      const inserted = [
        [],
        [below(256)],
        [...Buffer.from('-0.9e{}[]",/ \n'[below(14)])],
        bytes.slice(from, from + below(30)),
      ];
      bytes.splice(below(bytes.length), below(2), ...inserted[below(4)]);
    }
    await read(Uint8Array.from(bytes)).catch((error) => {
      expect(error, `round ${round}: ${error.stack}`).toBeInstanceOf(UserError);
      refusals++;
    });
  }
  expect(refusals).toBeGreaterThan(rounds / 10);
  expect(refusals).toBeLessThan(rounds);
}

test("a damaged OBJ gives finite triangles or is refused", async () => {
  await fuzz(Buffer.from(`${PYRAMID}usemtl wood\nf 1 2 3 4 5\nf -1/1 -2/1 -3/1\nf 1 3 2 4\n`), 1500, async (bytes) =>
    expect((await cornersOf("fuzz.obj", bytes)).every(Number.isFinite)).toBe(true),
  );
});

test("a damaged scenario is read or refused", async () => {
  const geometry = [
    { type: "room", min: [0, 0, 0], size: [4, 3, 5], material: "m", openings: [{ min: [1, 1, -1], size: [1, 1, 2] }] },
  ];
  const more = {
    bands_hz: [125, 500],
    materials: { m: { absorption: [0.1, 0.2] } },
    measured: { "a b": { T30_s: [1, 2] } },
  };
  const whole = Buffer.from(JSON.stringify({ geometry, ...spots, ...more, checks: [{ type: "measured" }] }, null, 1));
  await fuzz(whole, 1500, (bytes) => openScenarioText(Buffer.from(bytes).toString(), "room.json"));
});

test("what is past a limit is refused by name", async () => {
  await expect(openScenarioText("[".repeat(100_000), "deep.json")).rejects.toThrow(
    "deep.json:1: it is nested over 64 deep",
  );
  const polygon = `f ${Array.from({ length: 9000 }, (_, i) => 1 + (i % 2)).join(" ")}\n`;
  await expect(cornersOf("many.obj", SQUARE + polygon.repeat(112))).rejects.toThrow("over 1000000 triangles");
  await expect(cornersOf("a.fbx", "")).rejects.toThrow("a mesh must be an .obj, .gltf or .glb file");
});
