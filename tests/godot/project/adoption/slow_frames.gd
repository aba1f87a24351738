extends "res://fixtures/real_time_fixture.gd"
## The mixer runs in the middle of a frame, just after the game has done something.


class Scripted:
	extends AudioStreamPlayer3D

	var stage: Node
	var stalls := false
	var plays := false

	func _physics_process(_delta: float) -> void:
		if plays:
			play()
		if stalls:
			stage.stall(0.1)
		plays = false
		stalls = false


class Trigger:
	extends Node

	var work: Callable

	func _physics_process(_delta: float) -> void:
		var due := work
		work = Callable()
		if due.is_valid():
			due.call()


const SEALED := Vector3(8, 0, 0)

var burst := noise(0.01)


func run() -> void:
	keep_mixing()
	var walls := room(Vector3(4, 3, 4), material(0.3))
	walls.position = SEALED
	await escapes()
	await layouts()
	await snapshot()
	await new_bus()


func escapes() -> void:
	var before := Trigger.new()
	add_child(before)
	var parent := Trigger.new()
	add_child(parent)
	var scripted := Scripted.new()
	scripted.stage = self
	scripted.stream = burst
	scripted.position = SEALED
	parent.add_child(scripted)
	var plain := stock_player(burst, SEALED)
	var other := stock_player(noise(0.001), SEALED)
	var after := Trigger.new()
	add_child(after)
	var area := Area3D.new()
	collider(area, box_shape(Vector3(100, 100, 1)), Vector3(0, 0, -30))
	add_child(area)
	get_viewport().physics_object_picking = true
	await mix(1.0)
	while not Earshot.get_statistics().is_ready:
		await frames(1)
	var play_plain := func() -> void:
		plain.play()
		after.work = stall.bind(0.1)
	var play_scripted := func() -> void:
		scripted.play()
		scripted.stalls = true
	var ways := {
		"physics_frame": func() -> void: get_tree().physics_frame.connect(play_plain, CONNECT_ONE_SHOT),
		"picking": func() -> void:
			area.input_event.connect(play_plain.unbind(5), CONNECT_ONE_SHOT)
			var click := InputEventMouseButton.new()
			click.position = get_viewport().get_visible_rect().size / 2
			click.button_index = MOUSE_BUTTON_LEFT
			click.pressed = true
			get_viewport().notify_mouse_entered()
			get_viewport().push_input(click, true),
		"finished": func() -> void:
			other.finished.connect(play_plain, CONNECT_ONE_SHOT)
			other.play(),
		"thread group's queue": func() -> void:
			after.work = stall.bind(0.1)
			plain.call_deferred_thread_group("play"),
		"later thread group": func() -> void:
			for node: Node in [plain, after]:
				node.process_thread_group = Node.PROCESS_THREAD_GROUP_MAIN_THREAD
				node.process_thread_group_order = 1 if node == plain else 2
			before.work = play_plain,
		"own step": func() -> void: scripted.plays = true,
		"parent's step": func() -> void: parent.work = play_scripted,
		"earlier node's step": func() -> void: before.work = play_scripted,
		"moved, earlier node's step": func() -> void:
			after.process_thread_group = Node.PROCESS_THREAD_GROUP_INHERIT
			scripted.reparent(self)
			after.work = play_scripted,
		"as stock": func() -> void:
			plain.set_meta(&"earshot_adopt", false)
			plain.play(),
	}
	var peaks := {}
	var finishes := [0]
	for node: AudioStreamPlayer3D in [plain, scripted]:
		node.finished.connect(func() -> void: finishes[0] += 1)
	for way: String in ways:
		peak_db()
		finishes[0] = 0
		ways[way].call()
		while finishes[0] == 0:
			await frames(1)
		await mix(0.2)
		peaks[way] = peak_db()
	report("escapes", peaks)
	report("children", [parent.get_child_count(), after.get_child_count()])


func layouts() -> void:
	var far := stock_player(noise(0.5, true), Vector3(-100, 0, 0))
	far.unit_size = 1.0
	far.play()
	await mix(0.8)
	var peaks := {"before": peak_db()}
	var layout := AudioServer.generate_bus_layout()
	var edits := {
		"own layout": AudioServer.set_bus_layout.bind(Earshot.generate_bus_layout()),
		"whole layout": AudioServer.set_bus_layout.bind(layout),
		"bus count": AudioServer.set_bus_count.bind(1),
		"bypass": func() -> void:
			for bus in range(1, AudioServer.bus_count):
				AudioServer.set_bus_bypass_effects(bus, true),
	}
	for edit: String in edits:
		edits[edit].call()
		stall(0.2)
		await mix(0.3)
		peaks[edit] = peak_db()
		await mix(0.3)
		peaks[edit + ", afterwards"] = peak_db()
	report("layouts", peaks)
	far.free()
	await mix(0.8)


## The saved layout names the inlet that a player had before it went out of range, and another has since taken.
func snapshot() -> void:
	var far := stock_player(noise(0.5, true), Vector3(-5, 0, 0))
	far.play()
	await mix(0.3)
	var layout := AudioServer.generate_bus_layout()
	far.max_distance = 1.0
	await mix(1.0)
	var silent := []
	for index in 8:
		silent.append(stock_player(clip(0.1, func(_time: float) -> float: return 0.0, true), Vector3(-1, 0, 0)))
		silent[-1].play()
	await mix(0.5)
	peak_db()
	AudioServer.set_bus_layout(layout)
	stall(0.2)
	await mix(0.2)
	report("snapshot", peak_db())
	for node: Node in silent + [far]:
		node.free()


func new_bus() -> void:
	var peaks := []
	for bus: String in ["Master", "New"]:
		if bus == "New":
			add_bus(bus)
		peak_db()
		Earshot.play(burst, Vector3(-1, 0, 0), {"bus": bus})
		stall(0.2)
		await mix(0.3)
		peaks.append(peak_db())
	report("new-bus", peaks)
