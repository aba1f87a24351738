// Bricks, planks, tiles and stained glass, laid out in world space so that no mesh needs UVs.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

uniform vec3 color : source_color;
uniform vec2 tile = vec2(0.0);
uniform float stagger = 0.0;
uniform float joint = 0.7;
uniform float grain = 0.0;
uniform float glow = 0.0;
uniform float rainbow = 0.0;
uniform float pulse = 0.0;
uniform sampler2D noise : filter_linear_mipmap, repeat_enable;

const vec3 JEWELS[5] = {
	vec3(0.03, 0.1, 0.7), vec3(0.8, 0.04, 0.12), vec3(0.03, 0.45, 0.8), vec3(1.0, 0.55, 0.08), vec3(0.25, 0.05, 0.6)
};

varying vec2 place;
varying float shade;

void vertex() {
	vec3 world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 facing = abs(NORMAL);
	place = facing.y > 0.7 ? world.xz : (facing.x > 0.7 ? world.zy : world.xy);
	shade = facing.y > 0.7 ? 0.95 + 0.1 * NORMAL.y : (facing.x > 0.7 ? 0.88 : 0.97);
}

void fragment() {
	vec3 paint = color * shade;
	if (grain > 0.0) {
		paint *= 1.0 + grain * (texture(noise, place * 0.11).r - 0.5) * 2.0;
	}
	if (tile.x > 0.0) {
		vec2 at = place / tile + 0.013;
		vec2 blur = fwidth(at);
		at.x += floor(at.y) * stagger;
		float chance = fract(sin(dot(floor(at), vec2(12.9898, 78.233))) * 437.585);
		vec2 inset = 0.5 - abs(fract(at) - 0.5);
		vec2 width = (0.008 + 0.02 * rainbow) / tile;
		vec2 line = (1.0 - smoothstep(width - blur, width + blur, inset)) * min(vec2(1.0), 2.0 * width / blur);
		vec3 hue = JEWELS[int(fract(chance + floor(TIME * pulse) * 0.37) * 5.0)];
		paint = mix(paint * (0.88 + 0.24 * chance), hue * color, rainbow);
		paint *= mix(1.0, joint, max(line.x, line.y));
	}
	ALBEDO = paint * (1.0 - min(glow, 1.0));
	EMISSION = paint * glow;
}
