extends "res://fixtures/house.gd"
## Uses the panel as a player would, and reads back what the debug view draws.

var screen := SubViewport.new()
var panel := EarshotPanel.new()
var debug := EarshotDebug3D.new()


func plain(point: Vector3) -> Array:
	return [point.x, point.y, point.z]


func paths() -> Array:
	var all := debug.get_paths()
	for path: Dictionary in all:
		path.points = Array(path.points).map(plain)
		for wall: Dictionary in path.walls:
			wall.position = plain(wall.position)
	return all


func look(label: String, seconds := 0.4) -> void:
	await wait(seconds)
	report(label, {paths = paths(), drawn = debug.get_statistics(), echogram = panel.get_echogram()})


func control(control_name: String) -> Control:
	return panel.find_child(control_name, true, false)


func click(control_name: String, share := 0.5) -> void:
	var area := control(control_name).get_global_rect()
	for pressed: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = pressed
		event.position = area.position + area.size * Vector2(share, 0.5)
		screen.push_input(event)
	await wait(0.25)


func pick(control_name: String, text: String) -> void:
	var button: OptionButton = control(control_name)
	for index in button.item_count:
		if button.get_item_text(index) == text:
			button.get_popup().index_pressed.emit(index)


func inspected_in(seconds: float) -> int:
	var before: int = Earshot.get_statistics().inspected_ticks
	await wait(seconds)
	return Earshot.get_statistics().inspected_ticks - before


## How many pixels of a small picture have the direct path's green.
func green_pixels(picture: SubViewport) -> int:
	picture.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw(false)
	var image := picture.get_texture().get_image()
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			var pixel := image.get_pixel(x, y)
			count += int(pixel.g > 0.7 and pixel.r < 0.5 and pixel.b < 0.6)
	return count


func use_quality_settings() -> void:
	var shown := func() -> Array: return [Earshot.tick_hz, control("tick_hz_value").text]
	var steps := [shown.call()]
	await click("tick_hz_auto")
	steps.append(shown.call())
	await click("tick_hz", 0.99)
	steps.append(shown.call())
	pick("tier", "low")
	await click("tick_hz_auto")
	steps.append(shown.call())
	Earshot.tier = "auto"
	await wait(0.25)
	report("qualitySettings", {steps = steps, tier = control("tier").text})


func use_switches() -> void:
	get_tree().paused = true
	await click("diffraction")
	await look("no diffraction")
	await click("diffraction")
	get_tree().paused = false
	pick("early", "off")
	await look("no reflections")
	pick("early", "traced")
	await click("furniture")
	await look("no furniture")
	await click("furniture")
	pick("late", "probe")
	pick("Source", "Stage/Kettle")
	await look("probe", 0.8)
	pick("late", "traced")
	pick("backend", "cpu")
	pick("output_mode", "speakers")
	await wait(0.25)
	report("settings", [Earshot.backend, Earshot.output_mode, control("Status").text])


## Its top is just under the kettle's straight line.
func graze_path() -> void:
	var post := slab("concrete", Vector3(0.3, 0, 0.6), Vector3(1.2, 1.2, 0.8))
	await wait(0.6)
	var labels := debug.find_children("*", "Label", true, false)
	report("grazed", labels.map(func(label: Label) -> String: return label.text))
	post.free()


func use_layers() -> void:
	debug.follows_panel = false
	var layers: Array = debug.get_property_list().map(func(property: Dictionary) -> String: return property.name)
	layers = layers.filter(func(layer: String) -> bool: return layer.begins_with("show_") and layer != "show_legend")
	for only: String in layers:
		for layer: String in layers:
			debug.set(layer, layer == only)
		await look(only, 0.45)
	for layer: String in layers:
		debug.set(layer, true)


func use_events() -> void:
	noise(0.01).save_to_wav("res://knock.wav")
	var rows := [{event = "knock", kind = "hit", sound = "knock"}]
	var bank := {version = 1, sounds = {knock = {recordings = ["knock.wav"]}}, rows = rows}
	FileAccess.open("res://knock.json", FileAccess.WRITE).store_string(JSON.stringify(bank))
	Earshot.load_bank("res://knock.json")
	debug.event = "Earshot.play"
	Earshot.play(noise(0.01), units * Vector3(0, 1, 0))
	Earshot.emit("knock", units * Vector3(0, 1, 1))
	await look("shot")
	await wait(1.6)
	debug.event = ""
	debug.follows_panel = true
	pick("Source", "knock")
	Earshot.emit("knock", units * Vector3(0, 1, 1))
	await look("knock")
	await look("after the knock", 2.0)


func edit_level() -> void:
	var voxels := EarshotVoxels3D.new()
	voxels.set_meta(&"earshot_material", "rock")
	voxels.position = units * Vector3(-2.8, 1, 1)
	add_child(voxels)
	voxels.create(Vector3i(2, 2, 2), 1)
	var own := material(0.3)
	own.resource_name = "oak"
	door.set_meta(&"earshot_material", own)
	door.position.x -= units
	debug.source = radio
	radio.position = units * Vector3(2, 1.3, -4.8)
	await look("edited", 1.0)
	panel.event = ""
	radio.free()
	door.free()
	voxels.free()
	await look("freed")


func run() -> void:
	units = 4.0
	build()
	screen.size = Vector2i(1152, 648)
	screen.render_target_update_mode = SubViewport.UPDATE_DISABLED
	add_child(screen)
	panel.hide()
	debug.hide()
	screen.add_child(panel)
	add_child(debug)
	Earshot.visual_meshes = true
	radio.play()
	kettle.play()
	report("hidden", [await inspected_in(1.5), panel.get_child_count(true), debug.get_child_count(true)])
	var triangles: int = Earshot.get_statistics().triangles

	panel.show()
	debug.show()
	await look("all")
	report("level", [triangles, Earshot.get_statistics().triangles])
	var figures := ["Decay", "Openness", "Voices"].map(func(figure: String) -> String: return control(figure).text)
	report("panel", {height = panel.size.y, figures = figures, decay = Earshot.query_room().decay.y})
	var picture := SubViewport.new()
	picture.size = Vector2i(160, 90)
	var eye := camera.duplicate()
	picture.add_child(eye)
	add_child(picture)
	await frames(2)
	var green := [green_pixels(picture)]
	pick("Source", "Stage/Radio")
	await look("radio")
	green.append(green_pixels(picture))
	report("green", green)

	await use_quality_settings()
	await use_switches()
	await graze_path()
	await use_layers()
	await use_events()
	await edit_level()

	panel.hide()
	debug.hide()
	report("hidden again", [await inspected_in(0.5), panel.is_processing_internal(), debug.is_processing_internal()])
	await look("off", 0.0)
	kettle.stop()
	# They must also bear being on when the game ends.
	panel.show()
	debug.show()
	await wait(0.3)
