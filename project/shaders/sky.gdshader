shader_type sky;

uniform float overcast = 0.0;
uniform sampler2D noise : filter_linear, repeat_enable;

void sky() {
	float up = max(EYEDIR.y, 0.0);
	float sunward = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	vec3 horizon = mix(vec3(0.95, 0.52, 0.42), vec3(1.0, 0.66, 0.26), sunward * sunward);
	vec3 air = mix(horizon, vec3(0.3, 0.36, 0.7), smoothstep(0.0, 0.3, up));
	air = mix(air, vec3(0.06, 0.17, 0.5), smoothstep(0.2, 0.9, up));
	air += vec3(1.0, 0.7, 0.35) * (0.4 * pow(sunward, 40.0) + 3.0 * smoothstep(0.9988, 0.9993, sunward));
	float cloud = smoothstep(0.52, 0.85, texture(noise, EYEDIR.xz / (up + 0.2) * vec2(0.07, 0.13)).r);
	air = mix(air, vec3(1.0, 0.68, 0.58), cloud * smoothstep(0.02, 0.2, up) * 0.8);
	COLOR = mix(air, mix(vec3(0.3, 0.33, 0.43), vec3(0.13, 0.16, 0.25), up) + 0.1 * cloud, overcast * 0.9);
}
