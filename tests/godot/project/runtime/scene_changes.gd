extends "res://fixtures/fixture.gd"
## A level with a loop, a shot and an adopted loop in it is changed for itself, again and again.

const AT := Vector3(2, 0.3, -1.5)

var burst := noise(0.02, false, 0.03)


func save_level(path: String, has_loops: bool) -> void:
	var level := room(Vector3(7, 3, 5), material(0.1))
	remove_child(level)
	for kind: String in ["earshot", "adopted"] if has_loops else []:
		for stream: AudioStream in [noise(0.1, true), burst]:
			var node := player_of(kind, stream, AT)
			node.set("autoplay", true)
			level.add_child(node)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, path)
	level.free()


func load_on_threads(path: String) -> Node:
	ResourceLoader.load_threaded_request(path, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await frames(1)
	# Godot leaks a load that is fetched just as its thread finishes, with or without Earshot.
	OS.delay_msec(100)
	var thread := Thread.new()
	var scene: PackedScene = ResourceLoader.load_threaded_get(path)
	thread.start(scene.instantiate)
	while thread.is_alive():
		await frames(1)
	return thread.wait_to_finish()


func response(label: String) -> void:
	get_tree().change_scene_to_file("res://quiet.scn")
	await frames(3)
	Earshot.cut_tails()
	await wait(1.0)
	Earshot.play(burst, AT)
	await take(label, 1.5)


func run() -> void:
	Earshot.adopt_players = true
	# This scene stays, beside the current one.
	get_tree().current_scene = null
	save_level("res://loud.scn", true)
	save_level("res://quiet.scn", false)
	await response("first")
	for i in 100:
		if i % 4 == 0:
			get_tree().change_scene_to_node(await load_on_threads("res://loud.scn"))
		else:
			get_tree().change_scene_to_file("res://loud.scn")
		await frames(1 + i % 5)
	await hear("last-level")
	get_tree().unload_current_scene()
	await hear("tail", 0.15)
	Earshot.cut_tails()
	await hear("cut", 0.2)
	await response("again")
	await wait(2.0)
	report("left", Earshot.get_statistics())
