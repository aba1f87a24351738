// Wind always, and rain on request. Earshot finds by itself how much of each gets in, and from where.
import {
  AABB,
  AudioStreamPlayer,
  EarshotAmbience,
  GeometryInstance3D,
  linear_to_db,
  MultiMesh,
  MultiMeshInstance3D,
  move_toward,
  PackedVector3Array,
  QuadMesh,
  type ShaderMaterial,
  Vector3,
} from "godot";
import { recording } from "../audio/recordings.ts";
import { sound } from "../audio/sound.ts";
import { contains } from "../building/boxes.ts";
import { shaderMaterial } from "../building/materials.ts";
import type { Site } from "../building/site.ts";
import { add, make, type Xyz } from "../nodes.ts";
import { EveningSky } from "./sky.ts";

const LEVEL_DB = { wind: -18, rain: -6 };
const CHANGE_SECONDS = 1.5;
const STREAKS = 2500;
/** Stock audio cannot tell what gets in, so a game turns the weather down indoors. */
const STOCK_INDOORS_DB = -14;
const STOCK_DB_A_SECOND = 30;

export class Weather {
  isRaining = false;
  private wetness = 0;
  private stockDuckDb = 0;
  private shown = "";
  private readonly sky: EveningSky;
  private readonly streaks: MultiMeshInstance3D;
  private readonly wind;
  private readonly rain;

  constructor(private readonly site: Site) {
    this.sky = new EveningSky(site.root);
    this.streaks = this.addStreaks();
    this.wind = this.addAmbience("wind");
    this.rain = this.addAmbience("rain");
    this.rain.earshot.drop_stream = recording("raindrop");
    sound.play(this.wind);
  }

  setRaining(isRaining: boolean): void {
    this.isRaining = isRaining;
  }

  update(seconds: number, ears: Xyz, isUnderwater: boolean): void {
    this.wetness = move_toward(this.wetness, Number(this.isRaining), seconds / CHANGE_SECONDS);
    const rainDb = LEVEL_DB.rain + linear_to_db(Math.max(this.wetness, 0.01));
    const isIndoors = this.site.roofed.some((room) => contains(room, ears));
    this.stockDuckDb = move_toward(this.stockDuckDb, isIndoors ? STOCK_INDOORS_DB : 0, STOCK_DB_A_SECOND * seconds);
    this.wind.stock.volume_db = LEVEL_DB.wind + this.stockDuckDb;
    this.rain.stock.volume_db = rainDb + this.stockDuckDb;

    const state = `${this.wetness} ${isUnderwater}`;
    if (state === this.shown) return;
    this.shown = state;
    this.rain.earshot.volume_db = rainDb;
    if (this.wetness > 0) sound.play(this.rain);
    else sound.stop(this.rain);
    this.sky.show(this.wetness, isUnderwater);
    this.streaks.visible = this.wetness > 0;
    (this.streaks.material_override as ShaderMaterial).set_shader_parameter("amount", this.wetness);
  }

  private addAmbience(name: keyof typeof LEVEL_DB) {
    const shared = { name, stream: recording(name), volume_db: LEVEL_DB[name], bus: "Weather" };
    return {
      earshot: add(this.site.root, new EarshotAmbience(), shared),
      stock: add(this.site.root, new AudioStreamPlayer(), shared),
    };
  }

  private addStreaks(): MultiMeshInstance3D {
    const { roofed, root } = this.site;
    const corners = (from: number) =>
      PackedVector3Array.from_floats(new Float32Array(roofed.flatMap((room) => room.slice(from, from + 3))));
    const buffer = new Float32Array(12 * STREAKS);
    for (let streak = 0; streak < STREAKS; streak++) buffer.set([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0], 12 * streak);
    return add(root, new MultiMeshInstance3D(), {
      material_override: shaderMaterial("rain", {
        roof_count: roofed.length,
        roof_min: corners(0),
        roof_max: corners(3),
      }),
      cast_shadow: GeometryInstance3D.SHADOW_CASTING_SETTING_OFF,
      // The shader moves them to wherever the camera is.
      custom_aabb: new AABB(Vector3.ONE.mul(-200), Vector3.ONE.mul(400)),
      multimesh: make(new MultiMesh(), {
        transform_format: MultiMesh.TRANSFORM_3D,
        mesh: new QuadMesh(),
        instance_count: STREAKS,
        buffer,
      }),
    });
  }
}
