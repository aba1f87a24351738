// EarshotDebug3D: draws sound paths and acoustic geometry in the game's world.
import { Node3D, type Shader } from "../../../bindings/generated/godot.ts";
import { native } from "../../../bindings/native.ts";
import { extend } from "../../../bindings/script-class.ts";
import { labelOf } from "../../common/nodes.ts";
import { withinRange } from "../../common/value-checks.ts";
import { DebugData, type DebugNeeds, type DebugTool, type TrackedSound } from "../debug-data.ts";
import { panels, withSelection } from "../sound-selection.ts";
import { followVisibility } from "../visibility.ts";
import { Captions } from "./captions.ts";
import { DrawContext } from "./drawing.ts";
import { GeometryView } from "./geometry-view.ts";
import { LAYER_NAMES, type Switches } from "./layers.ts";
import { LeftOutView } from "./left-out-view.ts";
import { Legend } from "./legend.ts";
import { Overlay } from "./overlay.ts";
import { describePaths } from "./path-dictionaries.ts";
import { PathView } from "./path-view.ts";
import { SurroundingsView } from "./surroundings-view.ts";

export const RANGES = { range_db: "6,120,1,suffix:dB", geometry_opacity: "0,1,0.01" };
const DEFAULTS = { range_db: 30, geometry_opacity: 0.6 };

/** All that exists only while the node is on. */
interface Views {
  debugData: DebugData;
  geometry: GeometryView;
  leftOut: LeftOutView;
  paths: PathView;
  surroundings: SurroundingsView;
}

export class EarshotDebug3D extends withSelection(extend(Node3D)) implements DebugTool, Switches {
  follows_panel = true;
  range_db = DEFAULTS.range_db;
  geometry_opacity = DEFAULTS.geometry_opacity;
  show_direct = true;
  show_bent = true;
  show_reflected = true;
  show_reflection_points = true;
  show_escaping_rays = false;
  show_edges = false;
  show_sky_fan = false;
  show_geometry = true;
  show_left_out = true;
  show_labels = true;
  show_legend = true;
  private readonly shaders = new Map<string, Shader>();
  private views?: Views;
  private screen?: { overlay: Overlay; legend: Legend; captions: Captions };
  private subjects: TrackedSound[] = [];
  private frameMs = 0;

  get_paths(): Record<string, unknown>[] {
    const { views } = this;
    return views ? this.subjects.flatMap((tracked) => describePaths(tracked, this, views.debugData.running)) : [];
  }

  get_statistics(): Record<string, unknown> {
    const { views } = this;
    return {
      ...Object.fromEntries(LAYER_NAMES.map((layer) => [layer, 0])),
      ...views?.paths.counts(),
      ...views?.surroundings.counts(),
      geometry: views?.geometry.triangles ?? 0,
      left_out: views?.leftOut.triangles ?? 0,
      labels: this.screen?.overlay.labelCount ?? 0,
      materials: views?.geometry.materials ?? [],
      frame_ms: this.frameMs,
      inspection_ms: views?.debugData.inspectionMs ?? 0,
    };
  }

  followVisibility(): void {
    if (!followVisibility(this)) this.turnOff();
  }

  needs(all: TrackedSound[]): DebugNeeds {
    const selection = (this.selection.isEmpty && this.follows_panel && panels.selection) || this.selection;
    const chosen = all.filter(({ emitter }) => selection.includes(emitter));
    const { show_direct, show_bent, show_reflected, show_reflection_points, show_labels } = this;
    this.subjects = show_direct || show_bent || show_reflected || show_reflection_points || show_labels ? chosen : [];
    const edgesOf = selection.isEmpty ? 0 : (chosen.findLast(({ isSounding }) => isSounding)?.id ?? 0);
    return {
      sounds: this.subjects,
      surroundings: {
        ...(this.show_escaping_rays && { escapes: true }),
        ...(this.show_sky_fan && { sky: true }),
        ...(this.show_edges && { edgesOf }),
      },
    };
  }

  refresh(): void {
    const startMs = native.milliseconds();
    this.views ??= this.turnOn();
    if (!this.views) return;
    const { debugData, geometry, leftOut, paths, surroundings } = this.views;
    const { running } = debugData;
    const units = running.settings.units_per_metre;
    geometry.follow(this.show_geometry, this.checked("geometry_opacity"));
    leftOut.follow(this.show_left_out);
    paths.follow(this.subjects, this, units, this.checked("range_db"));
    surroundings.follow(debugData, this);

    this.screen ??= this.makeScreen();
    const { overlay, legend, captions } = this.screen;
    legend.follow(this.show_legend, geometry.materials, this.show_left_out ? leftOut.note() : "");
    const camera = this.get_viewport()?.get_camera_3d() ?? null;
    const walls = this.show_labels ? leftOut.captions(camera) : [];
    overlay.follow([...captions.of(this.subjects, this, running), ...walls], camera, units);
    this.frameMs = native.milliseconds() - startMs;
  }

  turnOff(): void {
    const { views } = this;
    this.views = undefined;
    this.subjects = [];
    this.frameMs = 0;
    this.screen?.overlay.hide();
    if (!views) return;
    views.debugData.leave(this);
    for (const view of [views.geometry, views.leftOut, views.paths, views.surroundings]) view.close();
  }

  private checked(name: keyof typeof RANGES): number {
    return withinRange(this[name], RANGES[name], DEFAULTS[name], () => `${labelOf(this)}: ${name}`);
  }

  private turnOn(): Views | undefined {
    const world = this.get_world_3d();
    const debugData = world && DebugData.open(this);
    if (!debugData) return undefined;
    const context = new DrawContext(world.get_scenario(), this.shaders);
    return {
      debugData,
      geometry: new GeometryView(context, debugData.running),
      leftOut: new LeftOutView(context, debugData.running),
      paths: new PathView(context),
      surroundings: new SurroundingsView(context),
    };
  }

  private makeScreen(): NonNullable<EarshotDebug3D["screen"]> {
    const overlay = new Overlay(this);
    return { overlay, legend: new Legend(overlay.layer, this), captions: new Captions() };
  }
}
