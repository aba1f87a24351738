extends Node3D
## Plays the plan that analysis/capture/plan.ts writes, frame by frame, while Movie Maker records.

const Json := preload("res://range/json.gd")
const Level := preload("res://range/level.gd")
const Rig := preload("res://range/rig.gd")

const PLAN_FILE := "res://plan.json"
const CLICK_FRAMES := 1024

var _plan: Dictionary
var _rig: Rig
var _listener := AudioListener3D.new()
var _click := AudioStreamWAV.new()
var _frame := -1


func _ready() -> void:
	if not FileAccess.file_exists(PLAN_FILE):
		printerr("There is no plan to play. Run \"npx earshot capture SCENARIO\".")
		set_physics_process(false)
		get_tree().quit(2)
		return
	_plan = JSON.parse_string(FileAccess.get_file_as_string(PLAN_FILE))
	# Loaded by name, so that the stock rig runs without the addon.
	var rig_script: GDScript = load("res://range/%s_rig.gd" % _plan.player)
	_rig = rig_script.new()
	var settings: Dictionary = _plan.settings
	for setting: String in settings:
		ProjectSettings.set_setting(setting, settings[setting])
	get_viewport().disable_3d = true
	var placement: Dictionary = _plan.placement
	transform = Transform3D(Basis(Json.quaternion(placement.rotation)), Json.vector(placement.offset))
	# The stock player is silent in a world without a camera.
	_listener.add_child(Camera3D.new())
	add_child(_listener)
	_listener.make_current()
	_fill_click()


# Players start in a physics step, so a shot fired in a frame's first step sounds in that frame.
func _physics_process(_delta: float) -> void:
	if _frame == Engine.get_process_frames():
		return
	_frame = Engine.get_process_frames()
	if _frame == int(_plan.levelFrame):
		add_child(Level.build(_plan.pieces, _rig))
	for shot: Dictionary in _plan.shots:
		if _frame == int(shot.listenerFrame):
			_face(Json.vector(shot.receiver), Json.vector(shot.source))
		if _frame == int(shot.frame):
			_rig.shoot(self, Json.vector(shot.source), _click, shot.unitSize)
	if _frame == int(_plan.lastFrame):
		get_tree().quit()


func _fill_click() -> void:
	var samples := PackedByteArray()
	samples.resize(2 * CLICK_FRAMES)
	samples.encode_s16(2 * int(_plan.click.frame), int(_plan.click.sample))
	_click.format = AudioStreamWAV.FORMAT_16_BITS
	_click.mix_rate = int(AudioServer.get_mix_rate())
	_click.data = samples


func _face(from: Vector3, target: Vector3) -> void:
	var forward := from.direction_to(target)
	var up := Vector3.BACK if absf(forward.y) > 0.999 else Vector3.UP
	_listener.transform = Transform3D(Basis.looking_at(forward, up), from)
