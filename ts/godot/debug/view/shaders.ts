// Godot shaders, as text, so that they need no import.

const header = (modes: string) => `shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, skip_vertex_transform, ${modes};

// Towards the camera, so that it wins against the face that it lies on.
vec3 lifted(vec3 seen, float share, mat4 projection) {
	return seen * (projection[3][3] == 0.0 ? vec3(1.0 - share) : vec3(1.0, 1.0, 1.0 - share));
}

vec3 albedo_of(vec3 srgb, bool is_srgb) {
	return is_srgb ? srgb : pow(srgb, vec3(2.2));
}
`;

const FACE_VERTEX = `
void vertex() {
	VERTEX = lifted((MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz, 0.004, PROJECTION_MATRIX);
}
`;

/** The first pass writes depth alone, so that the second tints only the nearest face. */
export const FACE_PASSES = [
  `${header("depth_draw_always")}${FACE_VERTEX}
void fragment() {
	ALPHA = 0.0;
}`,
  `${header("depth_draw_never")}
uniform vec3 tint;
uniform float opacity;
${FACE_VERTEX}
void fragment() {
	vec3 normal = abs(mat3(INV_VIEW_MATRIX) * normalize(cross(dFdx(VERTEX), dFdy(VERTEX))));
	ALBEDO = albedo_of(tint * dot(normal * normal, vec3(0.6, 0.88, 0.74)), OUTPUT_IS_SRGB);
	ALPHA = opacity;
}`,
];

/** Stripes on the screen, through which the level is seen. */
export const LEFT_OUT_PASS = `${header("depth_draw_never")}
uniform vec3 tint;
${FACE_VERTEX}
void fragment() {
	float pixel = max(VIEWPORT_SIZE.y / 720.0, 1.0);
	ALBEDO = albedo_of(tint, OUTPUT_IS_SRGB);
	ALPHA = fract((FRAGCOORD.x + FRAGCOORD.y) / (16.0 * pixel)) < 0.2 ? 0.45 : 0.04;
}`;

/**
 * Each instance is a quad, stretched over one line or dot on the screen. Its matrix holds the row that strokes.ts
 * writes.
 */
const strokePass = (modes: string, opacity: number) => `${header(`depth_draw_never, ${modes}`)}
uniform float units = 1.0;
uniform vec3 level_offset;
uniform float loudest_db = 0.0;
uniform float range_db = 30.0;
varying vec2 spot;
varying flat vec4 shape;

void vertex() {
	vec3 style = MODEL_MATRIX[1].xyz, flags = MODEL_MATRIX[2].xyz;
	vec3 from = (VIEW_MATRIX * vec4(MODEL_MATRIX[3].xyz * units - level_offset, 1.0)).xyz;
	vec3 to = from + mat3(VIEW_MATRIX) * MODEL_MATRIX[0].xyz * units;
	// A line that ends in the camera is seen as a dot, so there the listener is drawn at the foot of the picture.
	if (flags.x > 0.5 && length(from) < 0.9 * units) {
		vec3 foot = vec3(0.0, -0.85 / abs(PROJECTION_MATRIX[1][1]), -1.0) * 0.35 * units;
		to = to == from ? foot : to;
		from = foot;
	}
	from = lifted(from, 0.02, PROJECTION_MATRIX);
	to = lifted(to, 0.02, PROJECTION_MATRIX);
	float near = -0.1 * units;
	float strength = max(clamp(1.0 + (style.y - loudest_db) / range_db, 0.0, 1.0), style.z);
	bool is_gone = (from.z > near && to.z > near) || strength == 0.0;
	if (from.z > near) from = mix(from, to, (near - from.z) / (to.z - from.z));
	if (to.z > near) to = mix(to, from, (near - to.z) / (from.z - to.z));

	vec4 a = PROJECTION_MATRIX * vec4(from, 1.0), b = PROJECTION_MATRIX * vec4(to, 1.0);
	vec2 half_view = VIEWPORT_SIZE / 2.0, start = a.xy / a.w * half_view, way = b.xy / b.w * half_view - start;
	float span = length(way), pixel = max(VIEWPORT_SIZE.y / 720.0, 1.0);
	float radius = style.x * pixel * mix(0.2, 0.5, strength);
	vec2 along = span > 0.01 ? way / span : vec2(1.0, 0.0);
	spot = vec2(UV.x * span, 0.0) + (2.0 * UV - 1.0) * (radius + 1.0);
	shape = vec4(span, radius, flags.y * pixel, flags.z);
	vec2 corner = start + along * spot.x + vec2(-along.y, along.x) * spot.y;
	POSITION = is_gone ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(corner / half_view, mix(a.z / a.w, b.z / b.w, UV.x), 1.0);
	VERTEX = from;
	COLOR.a *= strength * sqrt(strength);
}

void fragment() {
	float along = clamp(spot.x, 0.0, shape.x);
	float coverage = clamp(shape.y + 0.5 - length(spot - vec2(along, 0.0)), 0.0, 1.0);
	if (shape.z > 0.0 && fract((shape.x - along) / shape.z) > 0.62) coverage = 0.0;
	ALBEDO = albedo_of(COLOR.rgb, OUTPUT_IS_SRGB);
	ALPHA = COLOR.a * coverage * (1.0 - shape.w * along / max(shape.x, 1.0)) * ${opacity.toFixed(2)};
}`;

/** What is in plain sight gets both passes, and what is behind something only the first. */
export function strokePasses(hiddenOpacity: number): string[] {
  return [strokePass("depth_test_disabled", hiddenOpacity), strokePass("blend_mix", 1)];
}
