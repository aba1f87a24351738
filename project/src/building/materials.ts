import {
  BaseMaterial3D,
  FastNoiseLite,
  ImageTexture,
  type Material,
  ResourceLoader,
  type Shader,
  ShaderMaterial,
  StandardMaterial3D,
  Vector2,
} from "godot";
import { cached, color, make } from "../nodes.ts";
import type { Finish } from "./finishes.ts";

const noiseOfSize = cached((pixels: number) => {
  const image = make(new FastNoiseLite(), { frequency: 0.025, fractal_gain: 0.6 }).get_seamless_image(pixels, pixels);
  image.generate_mipmaps();
  return ImageTexture.create_from_image(image);
});

/** A material of one of the files in `shaders/`. Each is offered the same `noise`. */
export function shaderMaterial(name: string, parameters: Record<string, unknown> = {}): ShaderMaterial {
  const material = make(new ShaderMaterial(), {
    shader: ResourceLoader.load(`res://shaders/${name}.gdshader`) as Shader,
  });
  for (const [key, value] of Object.entries({ noise: noiseOfSize(256), ...parameters }))
    material.set_shader_parameter(key, value);
  return material;
}

const materialDescribedBy = cached((description: string): Material => {
  const { preset: _, color: hex, tile = [0, 0], isClear, ...numbers }: Finish = JSON.parse(description);
  if (!isClear)
    return shaderMaterial("surface", { ...numbers, color: color(hex), tile: new Vector2(tile[0], tile[1]) });
  return make(new StandardMaterial3D(), {
    albedo_color: color(hex),
    transparency: BaseMaterial3D.TRANSPARENCY_ALPHA,
    shading_mode: BaseMaterial3D.SHADING_MODE_UNSHADED,
  });
});

export const materialOf = (finish: Finish) => materialDescribedBy(JSON.stringify(finish));
