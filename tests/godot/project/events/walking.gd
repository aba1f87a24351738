extends "res://fixtures/fixture.gd"

var rows := []


func floor_at(x: float, tags: Dictionary) -> void:
	var slab := box(StaticBody3D.new(), Vector3(x, -0.5, 0), Vector3(10, 1, 400))
	for tag: String in tags:
		slab.set_meta(tag, tags[tag])


func walk(label: String, body: CharacterBody3D, x: float, y := 0.0) -> void:
	body.position = Vector3(x, y, 0)
	await wait(0.2)
	rows.clear()
	for tick in 240:
		body.velocity = Vector3(0, -1 if y == 0.0 else 0, -1.5)
		body.move_and_slide()
		await get_tree().physics_frame
	await wait(0.2)
	report(label, rows)


func gait(lift: float, late: float) -> Animation:
	var animation := Animation.new()
	animation.loop_mode = Animation.LOOP_LINEAR
	var track := animation.add_track(Animation.TYPE_POSITION_3D)
	animation.track_set_path(track, "Foot")
	for key: Vector2 in [Vector2(0, 0), Vector2(0.25, 1), Vector2(0.5, 0), Vector2(0.9, 0)]:
		animation.position_track_insert_key(track, key.x + late, Vector3(0, 0.05 + lift * key.y, 0))
	return animation


func blended() -> void:
	var dancer := Node3D.new()
	var foot := Node3D.new()
	foot.name = "Foot"
	dancer.add_child(foot)
	var steps := EarshotFootsteps3D.new()
	steps.feet = [^"../Foot"]
	dancer.add_child(steps)
	var library := AnimationLibrary.new()
	var space := AnimationNodeBlendSpace1D.new()
	for index in 2:
		library.add_animation("gait%d" % index, gait(0.2 + 0.2 * index, 0.08 * index))
		var node := AnimationNodeAnimation.new()
		node.animation = "gait%d" % index
		space.add_blend_point(node, index)
	var tree := AnimationTree.new()
	tree.add_animation_library(&"", library)
	tree.tree_root = space
	dancer.add_child(tree)
	add_child(dancer)
	tree.set("parameters/blend_position", 0.5)
	rows.clear()
	var heights := []
	Earshot.event_played.connect(func(_id: int, _event: StringName, _row: String, at: Vector3) -> void: heights.append(at.y))
	await wait(5.0)
	report("blended", heights)
	tree.active = false
	rows.clear()
	for count in 3:
		steps.step()
		await frames(2)
		steps.step()
		await wait(0.4)
	report("called", rows)


func run() -> void:
	noise(0.05).save_to_wav("res://step.wav")
	var answers := {"any": {}, "wood": {"surface": "wood"}, "mud": {"surface": "mud"}, "crate": {"object": "crate"}, "robot": {"body": "robot"}}
	var row_of := func(row: String) -> Dictionary:
		return {"event": "footstep", "name": row, "when": answers[row], "sound": "step", "kind": "footstep"}
	var bank := {"version": 1, "sounds": {"step": {"recordings": ["step.wav"]}}, "rows": answers.keys().map(row_of)}
	FileAccess.open("res://steps.json", FileAccess.WRITE).store_string(JSON.stringify(bank))
	Earshot.load_bank("res://steps.json")
	Earshot.event_played.connect(func(_id: int, _event: StringName, row: String, _at: Vector3) -> void: rows.append(row))
	floor_at(0, {})
	floor_at(10, {"earshot_material": "wood"})
	floor_at(20, {"earshot_material": "wood", "earshot_surface": "mud"})
	floor_at(30, {"earshot_material": "wood", "earshot_object": "crate"})
	report("crate-is", Earshot.circumstances_of(get_child(-1)))

	var body := CharacterBody3D.new()
	collider(body, CapsuleShape3D.new(), Vector3(0, 1, 0))
	var steps := EarshotFootsteps3D.new()
	body.add_child(steps)
	add_child(body)
	var first := Engine.get_process_frames()
	await walk("any", body, 0)
	report("sound", [first, Engine.get_process_frames()])
	await walk("wood", body, 10)
	await walk("mud", body, 20)
	await walk("crate", body, 30)
	await walk("flying", body, 30, 0.2)
	var lift := box(AnimatableBody3D.new(), Vector3(60, -0.5, 0), Vector3(4, 1, 4))
	body.position = Vector3(60, 0, 0)
	for tick in 240:
		lift.position.x += 0.05
		body.velocity = Vector3.DOWN
		body.move_and_slide()
		await get_tree().physics_frame
		if tick == 30:
			rows.clear()
	report("carried", [rows, body.position.x > 70])
	steps.body = "robot"
	steps.height = 3.6
	await walk("robot", body, 30)
	body.free()
	await blended()
