// Streaks that wrap round the camera, and vanish under a roof.
shader_type spatial;
render_mode unshaded, cull_disabled, world_vertex_coords;

uniform float amount = 0.0;
uniform int roof_count = 0;
uniform vec3 roof_min[24];
uniform vec3 roof_max[24];

const vec3 SPAN = vec3(22.0, 12.0, 22.0);

void vertex() {
	vec3 seed = fract(sin(float(INSTANCE_ID + 1) * vec3(12.9898, 78.233, 37.719)) * 437.585);
	vec3 corner = CAMERA_POSITION_WORLD - SPAN * 0.5;
	vec3 drop = corner + mod(seed * SPAN - vec3(0.0, TIME * 9.0, 0.0) - corner, SPAN);
	float size = step(0.0, drop.y);
	for (int roof = 0; roof < roof_count; roof++) {
		if (all(greaterThan(drop, roof_min[roof])) && all(lessThan(drop, roof_max[roof] + vec3(0.0, 0.3, 0.0)))) {
			size = 0.0;
		}
	}
	VERTEX = drop + size * (INV_VIEW_MATRIX[0].xyz * (UV.x - 0.5) * 0.012 + vec3(0.0, (UV.y - 0.5) * 0.5, 0.0));
}

void fragment() {
	ALBEDO = vec3(0.75, 0.82, 1.0);
	ALPHA = 0.35 * amount;
}
