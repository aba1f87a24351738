# Plays the demo with a mouse and keys, and reports what they did.
extends SceneTree

var player: Node3D
var eyes: Camera3D
var pointer := Vector2.ZERO
var buttons_down := 0
var shots := 0


func _initialize() -> void:
	root.add_child(load("res://demo.tscn").instantiate())
	await settle()
	root.disable_3d = not RenderingServer.render_loop_enabled
	eyes = root.get_camera_3d()
	player = eyes.get_parent()
	Earshot.event_played.connect(count_shot)
	pointer = root.get_visible_rect().get_center()
	await in_play()
	await with_mouse_free()
	await in_menu()
	await press(KEY_ESCAPE)
	await move_to(button_named("Quit").get_global_rect().get_center())
	await set_button(MOUSE_BUTTON_LEFT, true)
	report("is_quitting", true)
	# Not awaited: a coroutine that is still waiting at exit counts as a leak.
	Input.parse_input_event(button_event(MOUSE_BUTTON_LEFT, false))
	create_timer(1).timeout.connect(quit.bind(1))


func in_play() -> void:
	report("turn", await look(Vector2(100, 50)))
	await look(Vector2(0, -5000))
	report("steepest", eyes.rotation.x)
	await click()
	await click(MOUSE_BUTTON_RIGHT)
	report("in_play", state())


func with_mouse_free() -> void:
	await press(KEY_M)
	report("free_turn", await look(Vector2(100, 50)))
	await press(KEY_Q)
	await press(KEY_F2)
	var panel: Control = find("EarshotPanel")[0]
	await move_to(panel.global_position + Vector2(14, 14))
	await click()
	report("on_panel", state())
	await move_to(root.get_visible_rect().get_center())
	await click()
	report("on_world", state())
	await press(KEY_F2)


func in_menu() -> void:
	await press(KEY_ESCAPE)
	var slider: HSlider = find("EarshotVolumeOptions")[0].get_slider("Weather")
	var track := slider.get_global_rect()
	var label: Label = slider.get_parent().get_child(slider.get_index() - 1)
	report("label_gap", track.position.x - label.get_global_rect().end.x)
	await move_to(Vector2(track.end.x - slider.get_theme_icon("grabber").get_width() / 2.0, track.get_center().y))
	await set_button(MOUSE_BUTTON_LEFT, true)
	await move_to(track.get_center())
	await set_button(MOUSE_BUTTON_LEFT, false)
	report("slider", slider.value)
	report("weather_db", AudioServer.get_bus_volume_db(AudioServer.get_bus_index("Weather")))
	await press(KEY_TAB)
	report("in_menu", state())
	await click_on(button_named("Resume"))
	report("resumed", state())
	await press(KEY_ESCAPE)
	await click_on(button_named("Cave"))
	report("in_cave", state())
	report("place", [player.position.x, player.position.z])


func state() -> Dictionary:
	return {
		"isPaused": paused,
		"isCaptured": Input.mouse_mode == Input.MOUSE_MODE_CAPTURED,
		"isStock": find("Label").any(func(label: Label) -> bool: return label.text.begins_with("Stock")),
		"shots": shots,
		"balls": find("Ball").size(),
	}


func count_shot(_id: int, event: StringName, _row: String, _position: Vector3) -> void:
	shots += int(event == &"shot")


func report(key: String, value: Variant) -> void:
	print("REPORT %s\t%s" % [key, JSON.stringify(value)])


func find(type: String) -> Array[Node]:
	return root.find_children("*", type, true, false)


func button_named(ending: String) -> Button:
	return find("Button").filter(func(button: Button) -> bool: return button.text.ends_with(ending))[0]


func settle() -> void:
	for _frame in 3:
		await process_frame


func at_pointer(event: InputEventMouse) -> InputEventMouse:
	event.position = root.get_final_transform() * pointer
	event.button_mask = buttons_down
	return event


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	await settle()


## Returns the yaw and the pitch that it added.
func look(pixels: Vector2) -> Array[float]:
	var yaw := player.rotation.y
	var pitch := eyes.rotation.x
	var motion := InputEventMouseMotion.new()
	motion.relative = pixels
	motion.screen_relative = pixels
	await send(at_pointer(motion))
	return [angle_difference(yaw, player.rotation.y), eyes.rotation.x - pitch]


func move_to(point: Vector2) -> void:
	var pixels := root.get_final_transform().basis_xform(point - pointer)
	pointer = point
	await look(pixels)


func button_event(index: MouseButton, is_down: bool) -> InputEventMouse:
	var event := InputEventMouseButton.new()
	event.button_index = index
	event.pressed = is_down
	buttons_down = int(is_down) << (index - 1)
	return at_pointer(event)


func set_button(index: MouseButton, is_down: bool) -> void:
	await send(button_event(index, is_down))


func click(index := MOUSE_BUTTON_LEFT) -> void:
	await set_button(index, true)
	await set_button(index, false)


func click_on(control: Control) -> void:
	await move_to(control.get_global_rect().get_center())
	await click()


func press(key: Key) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.pressed = is_down
		await send(event)
