extends "res://fixtures/fixture.gd"
## Asks how players would be heard, and then plays them.

const NEXT_DOOR := Vector3(-2, 0, -4)

var sound := noise(1.0, true)


func ask_and_play(label: String, node: Node3D, parent: Node = self) -> void:
	parent.add_child(node)
	report(label + "/asked", Earshot.query_path(node, camera.position).level_db)
	node.call("play")
	await wait(0.6)
	await take(label, 1.0)
	node.free()
	Earshot.cut_tails()
	await wait(0.2)


func quiet(kind: String, at: Vector3) -> Node3D:
	var node := player_of(kind, sound, at)
	node.set("unit_size", 1.0)
	node.set("volume_db", -6.0)
	return node


func run() -> void:
	Earshot.adopt_players = true
	Earshot.warn_if_empty = false
	camera.position = Vector3(2, 0.1, 3)
	await ask_and_play("open", quiet("earshot", camera.position + Vector3.FORWARD))
	for kind: String in ["adopted", "earshot"]:
		var turned := quiet(kind, camera.position + 3 * Vector3.FORWARD)
		turned.set("emission_angle_enabled", true)
		await ask_and_play("cone, " + kind, turned)
	var truck := RigidBody3D.new()
	truck.freeze = true
	box(truck, Vector3(0, 0, -10), Vector3(2.5, 3, 12))
	await ask_and_play("truck", quiet("adopted", Vector3.ZERO), truck)
	truck.free()

	var walls := room(Vector3(6, 3, 12), "plaster")
	for side: float in [-1.75, 1.75]:
		box(StaticBody3D.new(), Vector3(side, 0, 0), Vector3(2.5, 3, 0.2), walls)
	report("point", Earshot.query_path(NEXT_DOOR, camera.position).level_db)
	for kind: String in ["adopted", "earshot"]:
		await ask_and_play("doorway, " + kind, quiet(kind, NEXT_DOOR))
		await ask_and_play("capped, " + kind, player_of(kind, sound, NEXT_DOOR))
	var outside := player_of("adopted", sound, NEXT_DOOR)
	report("refused", [Earshot.query_path(outside, Vector3.ZERO), Earshot.query_path(camera, Vector3.ZERO)])
	outside.free()
