# Plays the sample script, or else each class of the game's TypeScript, for a moment.
extends Node3D

const SAMPLE := "res://sample.gd"
const FRAMES := 10

var samples := Node3D.new()


func _ready() -> void:
	add_child(samples)
	await wait_for_level()
	var has_script := ResourceLoader.exists(SAMPLE)
	var classes: Array = [] if has_script else Array(ClassDB.get_inheriters_from_class("Node")).filter(is_of_the_game)
	for type: String in classes:
		samples.add_child(ClassDB.instantiate(type))
	if has_script:
		await play_script(load(SAMPLE))
	await wait_frames()
	samples.queue_free()
	await wait_frames()
	print("REPORT ended\t", JSON.stringify({"scripts": int(has_script), "classes": classes}))
	get_tree().quit()


func is_of_the_game(type: String) -> bool:
	return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and not type.begins_with("Earshot")


func play_script(script: GDScript) -> void:
	var node: Node = script.new()
	samples.add_child(node)
	for found in RegEx.create_from_string("(?m)^func ([a-z]\\w*)\\(\\)").search_all(script.source_code):
		await node.call(found.get_string(1))
	for found in RegEx.create_from_string("\\bKEY_(\\w+)").search_all(script.source_code):
		var press := InputEventKey.new()
		press.keycode = OS.find_keycode_from_string(found.get_string(1))
		press.pressed = true
		get_viewport().push_input(press)
	for timer: Timer in node.find_children("*", "Timer", true, false):
		timer.timeout.emit()


func wait_for_level() -> void:
	Earshot.query_room()
	while not Earshot.get_statistics().is_ready:
		await get_tree().process_frame


func wait_frames() -> void:
	for _frame in FRAMES:
		await get_tree().process_frame
