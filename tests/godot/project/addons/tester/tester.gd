@tool
extends EditorPlugin

const SCENE := "res://editing/level.tscn"

var root: Node


func report(label: String, value: Variant) -> void:
	print("REPORT ", label, "\t", JSON.stringify(value))


func frames(count := 5) -> void:
	for i in count:
		await get_tree().process_frame


func find_all(type: String) -> Array[Node]:
	return get_tree().root.find_children("*", type, true, false)


func choose_from_menu(label: String) -> void:
	for menu: PopupMenu in find_all("PopupMenu"):
		for index in menu.item_count:
			if menu.get_item_text(index) == label:
				menu.id_pressed.emit(menu.get_item_id(index))
				menu.index_pressed.emit(index)
				await frames()
				return


func undo() -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_Z
	key.command_or_control_autoremap = true
	key.pressed = true
	get_tree().root.push_input(key)
	await frames()


func select(path: String) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(root.get_node(path))
	EditorInterface.edit_node(root.get_node(path))
	await frames()


func saved() -> String:
	EditorInterface.save_scene_as(SCENE, false)
	return FileAccess.get_file_as_string(SCENE)


func _ready() -> void:
	await frames()
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames()
	await frames(30)
	EditorInterface.open_scene_from_path(SCENE)
	await frames()
	root = EditorInterface.get_edited_scene_root()
	await convert_players()
	await pick_material()
	await add_convolution()
	await read_help()
	root.get_node("Radio").call("play")
	await frames(20)
	report("idle", [Earshot.get_statistics(), AudioServer.bus_count])
	get_tree().quit()


func convert_players() -> void:
	report("original", saved())
	await select("Radio")
	await choose_from_menu("Convert Selected Players to Earshot")
	report("selected", saved())
	await undo()
	report("undone", saved())
	await choose_from_menu("Convert All Players in Scene to Earshot")
	report("all", saved())
	for dialog: AcceptDialog in find_all("AcceptDialog"):
		if dialog.title == "Earshot":
			report("dialog", dialog.dialog_text)
			await look("convert")
			dialog.hide()
	await select("Radio")
	await look("player")


func pick_material() -> void:
	await select("Wall")
	var picker: OptionButton = EditorInterface.get_inspector().find_child("EarshotMaterialPicker", true, false)
	for index in picker.item_count:
		if picker.get_item_text(index) == "brick":
			picker.item_selected.emit(index)
	report("picked", root.get_node("Wall").get_meta(&"earshot_material"))
	await look("picker")
	await undo()
	report("unpicked", root.get_node("Wall").has_meta(&"earshot_material"))


## It stays on its bus, so the editor quits with it there.
func add_convolution() -> void:
	await choose_from_menu("EarshotConvolution")
	var effect: EarshotConvolution = AudioServer.get_bus_effect(0, 0)
	effect.set_response_samples(AudioServer.get_mix_rate(), [0.25])
	effect.dry = 0
	var steady := AudioStreamWAV.new()
	steady.data = "@".repeat(1000).to_ascii_buffer()
	steady.loop_mode = AudioStreamWAV.LOOP_FORWARD
	steady.loop_end = 900
	var source := AudioStreamPlayer.new()
	source.stream = steady
	add_child(source)
	source.play()
	EditorInterface.inspect_object(effect)
	await get_tree().create_timer(1.0).timeout
	var shown := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	var names := shown.map(func(row: EditorProperty) -> String: return row.get_edited_property())
	report("convolution", {"shown": names, "peak": db_to_linear(AudioServer.get_bus_peak_volume_left_db(0, 0))})
	await look("convolution")
	source.free()


func read_help() -> void:
	var pages := {}
	for type in ClassDB.get_class_list():
		if not type.begins_with("Earshot") or not ClassDB.can_instantiate(type):
			continue
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		await frames(20)
		for label: RichTextLabel in find_all("RichTextLabel"):
			if label.is_visible_in_tree() and label.get_parsed_text().contains("Class:"):
				pages[type] = label.get_parsed_text()
		await look(type)
	report("help", pages)


## With a window and a folder named after "--", it saves what a developer would see.
func look(label: String) -> void:
	await frames()
	for folder in OS.get_cmdline_user_args():
		get_viewport().get_texture().get_image().save_png(folder.path_join(label + ".png"))
