// No output replaces a file that the run reads.
import { linkSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Document, NodeIO } from "@gltf-transform/core";
import { expect, test } from "vitest";
import { encodeWav } from "../../analysis/signal/wav.ts";
import { scratchFolder } from "../analysis/support.ts";
import { earshot } from "./earshot.ts";

const folder = scratchFolder();
const at = (name: string) => `${folder}/${name}`;

function write(name: string, content: string | Uint8Array): string {
  mkdirSync(join(at(name), ".."), { recursive: true });
  writeFileSync(at(name), content);
  return at(name);
}

const scenario = (name: string, geometry: string) =>
  write(name, JSON.stringify({ geometry, sources: { a: [0.2, 1, 0.2] }, receivers: { b: [0.5, 2, 0.2] } }));

write("meshes/floor.obj", "mtllib floor.mtl my looks.mtl\nv 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n");
write("meshes/floor.mtl", "newmtl wood\n");
write("meshes/sky.obj", "mtllib my looks.mtl\nv 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n");
write("meshes/my looks.mtl", "newmtl wood\n");
const document = new Document();
const corners = document.createAccessor().setBuffer(document.createBuffer().setURI("floor.bin")).setType("VEC3");
corners.setArray(Float32Array.of(0, 0, 0, 9, 0, 0, 0, 0, 9));
const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute("POSITION", corners));
document.createScene().addChild(document.createNode().setMesh(mesh));
document
  .createTexture()
  .setURI("floor.png")
  .setMimeType("image/png")
  .setImage(Uint8Array.of(1, 2, 3));
await new NodeIO().write(at("meshes/floor.gltf"), document);

const [obj, gltf] = [scenario("obj.json", "meshes/floor.obj"), scenario("gltf.json", "meshes/floor.gltf")];
const wav = write("shot.wav", encodeWav({ rateHz: 48000, channels: [new Float32Array(4800).fill(0.5, 9, 10)] }));
mkdirSync(at("reports"));
symlinkSync(at("meshes/floor.obj"), at("soft.wav"));
symlinkSync(at("meshes"), at("linked"));
symlinkSync(at("meshes/floor.bin"), at("reports/report.html"));
linkSync(at("meshes/floor.bin"), at("hard.wav"));
linkSync(wav, at("shot.csv"));
write("head.tres", "a SOFA file under the wrong name");
write("game/project.godot", "config_version=5\n");
write("game/src/main.ts", 'import "./empty.ts";\n');
write("game/src/empty.ts", "");
mkdirSync(at("game/.godot"));
symlinkSync(at("game/src/main.ts"), at("game/linked.js.partial"));

function contents(): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(at(name)).isFile(),
  );
  return Object.fromEntries(files.map((name) => [name, readFileSync(at(name), "base64")]));
}
const before = contents();

test.concurrent.for([
  ["the mesh", ["reference", obj, "--out", at("meshes/floor.obj")]],
  ["the mesh, by a link", ["capture", obj, "--out", at("soft.wav")]],
  ["the mesh, in a linked folder", ["reference", obj, "--echogram", at("linked/floor.obj"), "--out", at("new.wav")]],
  ["the mesh, by way of a new folder", ["reference", obj, "--out", at("new/../meshes/floor.obj")]],
  ["its materials", ["reference", obj, "--out", at("meshes/floor.mtl")]],
  ["materials with a space", ["reference", scenario("sky.json", "meshes/sky.obj"), "--out", at("meshes/my looks.mtl")]],
  ["a glTF's buffer", ["capture", gltf, "--out", at("meshes/floor.bin")]],
  ["a glTF's buffer, by a hard link", ["reference", gltf, "--out", at("hard.wav")]],
  ["a glTF's image", ["reference", gltf, "--out", at("meshes/floor.png")]],
  ["the second scenario's buffer, as a report", ["compare", obj, gltf, "--out", at("reports")]],
  ["the recording", ["analyze", wav, "--csv", at("shot.csv")]],
  ["the SOFA file", ["hrtf", at("head.tres")]],
  ["a game's empty module", ["bundle", at("game"), "--no-check", "--out", "src/empty.ts"]],
  ["a game's module, as a side file", ["bundle", at("game"), "--no-check", "--out", "linked.js"]],
] as const)("an output that is %s is refused", async ([, args], { expect }) => {
  const { status, output } = await earshot([...args]);
  expect(output).toMatch(/would overwrite .*, which is an input/);
  expect(status).toBe(2);
  expect(contents()).toMatchObject(before);
});

test("two outputs that are one new file, by a linked folder, are refused", async () => {
  const { status, output } = await earshot(["reference", obj, "--out", at("meshes/a"), "--echogram", at("linked/a")]);
  expect({ status, output }).toEqual({ status: 2, output: expect.stringContaining("both name") });
});

test("an earlier output is replaced", async () => {
  const out = write("earlier.wav", "old");
  expect((await earshot(["reference", gltf, "--rays", "64", "--out", out])).status).toBe(0);
  expect(readFileSync(out, "latin1")).toMatch(/^RIFF/);
});
