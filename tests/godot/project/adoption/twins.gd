extends "res://fixtures/real_time_fixture.gd"
## Does the same, at random, to a stock player, an adopted one and an EarshotPlayer3D. Its arguments: seed, rounds.

const KINDS: Array[String] = ["stock", "adopted", "earshot"]
const BUSES: Array[StringName] = [&"Master", &"A", &"B", &"C"]
const MOST_LEVELS := 4
const NEW_A_ROUND := 40


class Scripted:
	extends AudioStreamPlayer3D

	func _physics_process(_delta: float) -> void:
		pass


class Twins:
	var nodes: Array[Node3D] = []
	var finishes := [0, 0, 0]
	var history := []
	## It was paused or played again while a play waited for the tree. The stock player then forgets the pause, and
	## emits finished for the play that it drops. EarshotPlayer3D does neither.
	var was_waiting := false


var random := RandomNumberGenerator.new()
var streams: Array[AudioStream] = []
var levels: Array[Node3D] = []
var all: Array[Twins] = []
var totals := {"players": 0, "levels": 0, "actions": 0, "finished": 0}
var differences := []


## Godot frees a player's volumes two frames after it changes them, and on a loaded machine its mixer may still be
## reading them. That crashes a game with no addon too.
func wait_for_mixer() -> void:
	AudioServer.lock()
	AudioServer.unlock()


func pick(options: Array) -> Variant:
	return options[random.randi_range(0, options.size() - 1)]


func somewhere() -> Vector3:
	return Vector3(random.randf_range(-30, 30), random.randf_range(-1, 2), random.randf_range(-30, 30))


func add_level() -> void:
	var level := room(Vector3(6, 4, 6), pick(["concrete", "wood"]))
	level.position = somewhere()
	levels.append(level)
	totals.levels += 1


func add_twins() -> void:
	var twins := Twins.new()
	var properties := {
		"stream": pick(streams), "position": somewhere(), "bus": pick(BUSES), "max_distance": pick([0.0, 25.0]),
		"autoplay": random.randf() < 0.7,
	}
	var parent: Node = pick(levels)
	var is_scripted := random.randf() < 0.1
	for index in KINDS.size():
		var node := Scripted.new() if is_scripted and KINDS[index] == "adopted" else player_of(KINDS[index], null, Vector3.ZERO)
		for key: String in properties:
			node.set(key, properties[key])
		node.connect("finished", func() -> void: twins.finishes[index] += 1)
		parent.add_child(node)
		node.set("autoplay", false)
		twins.nodes.append(node)
	twins.history.append(str(properties, streams.find(properties.stream)))
	all.append(twins)
	totals.players += KINDS.size()


func act(twins: Twins) -> void:
	var action: Array = pick([
		["play"], ["play"], ["stop"], ["seek", 0.01], ["set_stream_paused", true], ["set_stream_paused", false],
		["reparent", pick(levels), false], ["set_position", somewhere()], ["set_bus", pick(BUSES)],
		["set_stream", pick(streams)], ["set_volume_db", pick([-INF, -20.0, 0.0])], ["set_max_distance", pick([0.0, 5.0])],
		["set_process_mode", pick([Node.PROCESS_MODE_DISABLED, Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS])],
		["leave"], ["free"], ["queue_free"],
	])
	if not twins.nodes[0].is_inside_tree():
		action = pick([["enter", pick(levels)], ["free"]])
	elif action[0] in ["play", "seek", "set_stream_paused"] and not twins.nodes[0].can_process():
		twins.was_waiting = twins.was_waiting or twins.nodes[0].get("playing")
	twins.history.append(str(action))
	totals.actions += 1
	for node in twins.nodes:
		match action[0]:
			"leave":
				node.get_parent().remove_child(node)
			"enter":
				action[1].add_child(node)
			"free":
				node.free()
			_:
				node.callv(action[0], action.slice(1))


func rearrange_buses() -> void:
	var bus: StringName = pick(BUSES.slice(1))
	var index := AudioServer.get_bus_index(bus)
	AudioServer.lock()
	match random.randi_range(0, 4):
		0:
			AudioServer.set_bus_layout(Earshot.generate_bus_layout())
		1:
			AudioServer.set_bus_layout(AudioServer.generate_bus_layout())
		2:
			if index > 0:
				AudioServer.move_bus(index, pick([1, -1]))
		3:
			if AudioServer.bus_count > 1:
				AudioServer.remove_bus(random.randi_range(1, AudioServer.bus_count - 1))
		4:
			if index > 0:
				AudioServer.set_bus_solo(index, not AudioServer.is_bus_solo(index))
	if AudioServer.get_bus_index(bus) < 0:
		add_bus(bus)
	AudioServer.unlock()


## Until every short sound has ended, and its player has said so.
func settle() -> void:
	await steps(3)
	while Earshot.get_statistics().waiting > 0:
		await steps(1)
	await mix(0.2)
	await steps(8)
	await frames(1)


func compare() -> void:
	for twins in all:
		var states := []
		for index in KINDS.size():
			var node: Node = twins.nodes[index] if is_instance_valid(twins.nodes[index]) else null
			var state := [node.get("playing"), node.get("bus"), node.get("stream_paused")] if node else []
			states.append([twins.finishes[index]] + state)
		# While a play waits, the stock player's stream_paused tells of the one before it.
		var count := 3 if states[0].size() > 1 and states[0][1] else 4
		if states[1] != states[0] or not (twins.was_waiting or states[2].slice(0, count) == states[0].slice(0, count)):
			differences.append({"states": states, "history": twins.history.duplicate()})
		if not is_instance_valid(twins.nodes[0]):
			totals.finished += twins.finishes[0]
	all = all.filter(func(twins: Twins) -> bool: return is_instance_valid(twins.nodes[0]))


func run() -> void:
	random.seed = int(OS.get_cmdline_user_args()[1])
	keep_mixing()
	get_tree().process_frame.connect(wait_for_mixer)
	var randomizer := AudioStreamRandomizer.new()
	randomizer.add_stream(0, noise(0.03))
	streams = [noise(0.03), noise(0.05), noise(0.2, true), tone(500), randomizer, AudioStreamPolyphonic.new()]
	add_level()
	var most_buses := 0
	for round_number in int(OS.get_cmdline_user_args()[2]):
		if random.randf() < 0.25:
			get_tree().paused = not get_tree().paused
			await settle()
		for twins in all:
			if random.randf() < 0.5:
				act(twins)
		if levels.size() == MOST_LEVELS:
			var level: Node = levels.pop_at(random.randi_range(0, MOST_LEVELS - 1))
			if random.randf() < 0.5:
				level.free()
			else:
				level.queue_free()
		add_level()
		for index in NEW_A_ROUND:
			add_twins()
		rearrange_buses()
		camera.position = somewhere()
		await settle()
		compare()
		most_buses = maxi(most_buses, AudioServer.bus_count)
		if not differences.is_empty():
			break
	get_tree().paused = false
	for twins in all:
		for node in twins.nodes:
			node.free()
	await settle()
	while Earshot.get_statistics().voices > 0:
		await frames(1)
	report("differences", differences.slice(0, 5))
	report("totals", totals)
	report("most_buses", most_buses)
	report("left", Earshot.get_statistics())
