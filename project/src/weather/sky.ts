// The evening's light, and how rain and water change it.
import {
  DirectionalLight3D,
  Environment,
  lerpf,
  type Node,
  RenderingDevice,
  RenderingServer,
  type ShaderMaterial,
  Sky,
  Vector3,
  Viewport,
  WorldEnvironment,
} from "godot";
import { shaderMaterial } from "../building/materials.ts";
import { add, color, make } from "../nodes.ts";

export class EveningSky {
  private readonly material: ShaderMaterial = shaderMaterial("sky");
  private readonly sun: DirectionalLight3D;
  private readonly environment = make(new Environment(), {
    background_mode: Environment.BG_SKY,
    sky: make(new Sky(), { sky_material: this.material, radiance_size: Sky.RADIANCE_SIZE_32 }),
    ambient_light_source: Environment.AMBIENT_SOURCE_COLOR,
    ambient_light_color: color("#c9c4dc"),
    ambient_light_energy: 0.66,
    reflected_light_source: Environment.REFLECTION_SOURCE_DISABLED,
    tonemap_mode: Environment.TONE_MAPPER_FILMIC,
    tonemap_white: 2,
    tonemap_exposure: 0.85,
    fog_enabled: true,
  });

  constructor(parent: Node) {
    add(parent, new WorldEnvironment(), { environment: this.environment });
    this.sun = add(parent, new DirectionalLight3D(), {
      rotation_degrees: new Vector3(-33, -48, 0),
      light_color: color("#ffdca8"),
      shadow_enabled: true,
      directional_shadow_mode: DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS,
      directional_shadow_max_distance: 55,
      directional_shadow_split_1: 0.22,
    });
    if (RenderingServer.get_video_adapter_type() !== RenderingDevice.DEVICE_TYPE_CPU) this.raiseQuality(parent);
  }

  /** What a software renderer cannot afford. */
  private raiseQuality(parent: Node): void {
    parent.get_viewport()?.set_msaa_3d(Viewport.MSAA_4X);
    RenderingServer.directional_shadow_atlas_set_size(4096, true);
    RenderingServer.directional_soft_shadow_filter_set_quality(RenderingServer.SHADOW_QUALITY_SOFT_LOW);
  }

  /** `overcast` is from 0 to 1. */
  show(overcast: number, isUnderwater: boolean): void {
    this.material.set_shader_parameter("overcast", overcast);
    this.sun.light_energy = lerpf(1.35, 0.2, overcast);
    make(this.environment, {
      fog_light_color: isUnderwater ? color("#1489a8") : color("#eab4a6").lerp(color("#8b93ab"), overcast),
      fog_density: isUnderwater ? 0.16 : lerpf(0.0015, 0.01, overcast),
      fog_sky_affect: isUnderwater ? 0.7 : 0,
    });
  }
}
