shader_type spatial;
render_mode unshaded, cull_disabled;

uniform sampler2D noise : filter_linear_mipmap, repeat_enable;

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	float ripple = texture(noise, place * 0.1 + TIME * 0.012).r - texture(noise, place.yx * 0.13 - TIME * 0.01).r;
	float crest = 1.0 - smoothstep(0.0, 0.05, abs(ripple));
	float grazing = pow(1.0 - abs(dot(NORMAL, VIEW)), 4.0);
	ALBEDO = mix(vec3(0.02, 0.42, 0.58), vec3(0.55, 0.68, 0.85), grazing) + crest * 0.13;
	ALPHA = 0.42 + 0.35 * grazing;
}
