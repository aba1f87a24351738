// Something drawn with no node, which the reader of the level therefore never meets.
import type { Transform } from "../../../acoustics/vector.ts";
import type { Opaque } from "../../bridge/values.ts";
import { type Mesh, type MultiMesh, RenderingServer, Shader, ShaderMaterial } from "../../generated/godot.ts";

export type Scenario = Opaque<"RID">;

/** Passes in the order given, after the game's own transparent things. */
export function materialsOf(codes: string[], priority: number): ShaderMaterial[] {
  const passes = codes.map((code, index) => {
    const [shader, material] = [Shader.make(), ShaderMaterial.make()];
    shader.set_code(code);
    material.set_shader(shader);
    material.set_render_priority(priority + index);
    return material;
  });
  for (const [index, pass] of passes.entries()) pass.set_next_pass(passes[index + 1] ?? null);
  return passes;
}

export class Drawing {
  private readonly instance: Opaque<"RID">;

  /** It holds `shape`, since an instance does not. */
  constructor(
    scenario: Scenario,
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
