// Draws a mesh without a node, so that it is never read as part of the level.
import type { Transform } from "../../../acoustics/math/vector.ts";
import {
  type Mesh,
  type MultiMesh,
  RenderingServer,
  Shader,
  ShaderMaterial,
} from "../../../bindings/generated/godot.ts";
import type { Opaque } from "../../../bindings/values.ts";

/** Where things are drawn. `shaders` is by code, and may outlive it: they take a tenth of a second to compile. */
export class DrawContext {
  constructor(
    readonly scenario: Opaque<"RID">,
    private readonly shaders: Map<string, Shader>,
  ) {}

  /** A higher priority is drawn later. */
  material(code: string, priority: number): ShaderMaterial {
    const shader = this.shaders.get(code) ?? Shader.make();
    if (!this.shaders.has(code)) shader.set_code(code);
    this.shaders.set(code, shader);
    const material = ShaderMaterial.make();
    material.set_shader(shader);
    material.set_render_priority(priority);
    return material;
  }
}

export class Drawing {
  private readonly instance: Opaque<"RID">;

  /** It holds `shape`, since an instance does not. */
  constructor(
    { scenario }: DrawContext,
    readonly shape: Mesh | MultiMesh,
    material: ShaderMaterial,
  ) {
    this.instance = RenderingServer.instance_create2(shape.get_rid(), scenario);
    RenderingServer.instance_geometry_set_material_override(this.instance, material.get_rid());
    RenderingServer.instance_geometry_set_cast_shadows_setting(
      this.instance,
      RenderingServer.SHADOW_CASTING_SETTING_OFF,
    );
    RenderingServer.instance_geometry_set_flag(this.instance, RenderingServer.INSTANCE_FLAG_USE_BAKED_LIGHT, false);
  }

  /** For one whose shader decides where it is. */
  neverCull(): this {
    RenderingServer.instance_set_ignore_culling(this.instance, true);
    return this;
  }

  place(transform: Transform): void {
    RenderingServer.instance_set_transform(this.instance, transform);
  }

  close(): void {
    RenderingServer.free_rid(this.instance);
  }
}
