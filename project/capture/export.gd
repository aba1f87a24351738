extends Node3D
## Writes down what Earshot hears of a game's scene, for analysis/capture/export-level.ts.

const GameScene := preload("game_scene.gd")
const Json := preload("json.gd")

const RESULT_FILE := "res://earshot_export.json"
## The wait in which Earshot notices the scene's last changes. Chosen by hand.
const QUIET_MS := 600


func _ready() -> void:
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(Json.PLAN_FILE))
	var result := await _read(request)
	FileAccess.open(RESULT_FILE, FileAccess.WRITE).store_string(JSON.stringify(result, "", false, true))
	get_tree().quit()


func _read(request: Dictionary) -> Dictionary:
	var path: String = request.scene if request.scene else ProjectSettings.get_setting("application/run/main_scene")
	if not path:
		return {"error": "the project has no main scene. Name one."}
	if not ResourceLoader.exists(path) or load(path) is not PackedScene:
		return {"error": "the project has no scene %s, or it does not load." % path}
	Earshot.late = "traced"
	Earshot.warn_if_empty = false
	Earshot.listener = self
	await get_tree().physics_frame
	var scene := GameScene.add(path, get_tree())
	await get_tree().create_timer(request.seconds, true, true, true).timeout
	GameScene.freeze(get_tree(), self)
	Earshot.listener = self
	Earshot.get_geometry()
	var until := Time.get_ticks_msec() + QUIET_MS
	while Time.get_ticks_msec() < until or not Earshot.get_statistics().is_ready:
		await get_tree().process_frame
	var places := {}
	for node_path: String in request.nodes:
		var node := scene.get_node_or_null(node_path) as Node3D
		if node:
			places[node_path] = Json.list(node.global_position)
	return {
		"scene": load(path).resource_path,
		"unitsPerMetre": Earshot.units_per_metre,
		"air":
		{
			"temperatureCelsius": Earshot.temperature_c,
			"humidityPercent": Earshot.humidity_percent,
			"speedMetresPerSecond": Earshot.speed_of_sound,
		},
		"places": places,
		"solids": Earshot.get_geometry().map(_described),
	}


func _described(solid: Dictionary) -> Dictionary:
	var material := {
		"absorption": Json.list(solid.absorption),
		"scattering": Json.list(solid.scattering),
		"transmissionLossDb": Json.list(solid.transmission_loss_db),
		"thicknessMetres": solid.thickness,
	}
	if solid.absorption_octaves:
		material.absorptionOctaves = Array(solid.absorption_octaves)
	if solid.scattering_octaves:
		material.scatteringOctaves = Array(solid.scattering_octaves)
	return {
		"faces": Marshalls.raw_to_base64(solid.faces.to_byte_array()),
		"fill": solid.fill,
		"solid": solid.solid,
		"material": material,
	}
