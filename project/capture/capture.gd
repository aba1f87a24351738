extends Node3D
## Carries out the cues that analysis/capture/plan.ts writes, frame by frame, while Movie Maker records.

const Clips := preload("clips.gd")
const GameScene := preload("game_scene.gd")
const Json := preload("json.gd")
const Level := preload("level.gd")
const MasterWatch := preload("master_watch.gd")
const Rig := preload("rig.gd")

var _plan: Dictionary
var _rig: Rig
var _clips: Clips
var _game: Node3D
var _scene: Node
var _ambience: Node
var _listener := AudioListener3D.new()
var _parts: Dictionary[int, Node3D] = {}
var _players: Dictionary[String, WeakRef] = {}
var _settings := {}
var _next_cue := 0


func _ready() -> void:
	if not FileAccess.file_exists(Json.PLAN_FILE):
		printerr("There is no plan to play. Run \"npx earshot capture SCENARIO\".")
		set_physics_process(false)
		get_tree().quit(2)
		return
	_plan = JSON.parse_string(FileAccess.get_file_as_string(Json.PLAN_FILE))
	# Loaded by name, so that the stock rig runs without the addon.
	var rig_script: GDScript = _load_sibling("%s_rig.gd" % _plan.player)
	_rig = rig_script.new()
	_clips = Clips.new(_plan.click, _plan.tone)
	add_child(MasterWatch.new("res://" + _plan.busFile))
	get_viewport().disable_3d = true
	transform = Json.transform(_plan.placement)
	# The stock player is silent in a world without a camera.
	_listener.add_child(Camera3D.new())
	add_child(_listener)
	_listener.make_current()


# Players start in a physics step, so a shot fired in a frame's first step sounds in that frame.
func _physics_process(_delta: float) -> void:
	var frame := Engine.get_process_frames()
	var cues: Array = _plan.cues
	while _next_cue < cues.size() and int(cues[_next_cue].frame) <= frame:
		_run_cue(cues[_next_cue])
		_next_cue += 1
	if frame >= int(_plan.lastFrame):
		get_tree().quit()


func _run_cue(cue: Dictionary) -> void:
	match cue.do:
		"set":
			_apply(cue.settings)
		"add":
			_parts[int(cue.part)] = Level.build(cue, _rig)
			add_child(_parts[int(cue.part)])
		"remove":
			_parts[int(cue.part)].free()
		"load":
			# The scene may pause the tree, and the cues must go on.
			process_mode = Node.PROCESS_MODE_ALWAYS
			_scene = GameScene.add(cue.scene, get_tree())
		"freeze":
			GameScene.freeze(get_tree(), self)
			process_mode = Node.PROCESS_MODE_INHERIT
			_listener.make_current()
		"unload":
			_scene.free()
		"pose":
			for body: Node3D in _parts[int(cue.part)].get_children():
				body.transform = Json.transform(cue.pose)
		"edit":
			_rig.edit_voxels(_parts[int(cue.part)].get_child(int(cue.index)), Marshalls.base64_to_raw(cue.cells))
		"ambience":
			_set_ambience(cue.get("noise"))
		"listen":
			_face(_place(cue), Json.vector(cue.forwards), Json.vector(cue.up))
		"play":
			_play(cue)
		"call":
			if not _game:
				_game = _load_sibling("game.gd").new()
				add_child(_game)
				# It may pause the tree, and the cues must go on.
				process_mode = Node.PROCESS_MODE_ALWAYS
			_game.callv(cue.method, cue.values)
		"move":
			var player: Node3D = _players[cue.player].get_ref()
			if player:
				player.position = _place(cue)


func _load_sibling(file: String) -> GDScript:
	return load(get_script().resource_path.get_base_dir().path_join(file))


func _place(cue: Dictionary) -> Vector3:
	return Json.vector(cue.position) * _plan.unitsPerMetre


func _apply(settings: Dictionary) -> void:
	for setting: String in _settings.merged(settings):
		ProjectSettings.set_setting(setting, settings.get(setting))
	_settings = settings


func _face(from: Vector3, forwards: Vector3, wanted_up: Vector3) -> void:
	var up := Vector3.BACK if absf(forwards.normalized().dot(wanted_up)) > 0.999 else wanted_up
	_listener.transform = Transform3D(Basis.looking_at(forwards, up), from)


func _set_ambience(noise: Variant) -> void:
	if _ambience:
		_ambience.free()
	if not noise:
		return
	# Made by name, so that the stock rig runs without the addon.
	_ambience = ClassDB.instantiate(&"EarshotAmbience")
	_ambience.set(&"stream", Clips.noise(noise.amplitude, noise.seconds))
	_ambience.set(&"autoplay", true)
	add_child(_ambience)


func _play(cue: Dictionary) -> void:
	var player := _rig.make_player(cue.get("properties", {}))
	player.set(&"stream", _clips.tone(cue.tone.hz, cue.tone.seconds) if cue.has("tone") else _clips.click)
	player.set(&"unit_size", cue.unitSize * _plan.unitsPerMetre)
	player.set(&"max_db", Rig.MAX_DB)
	player.position = _place(cue)
	player.connect(&"finished", player.queue_free)
	add_child(player)
	player.call(&"play")
	_players[cue.player] = weakref(player)
