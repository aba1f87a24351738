extends "res://fixtures/fixture.gd"


func run() -> void:
	var options := EarshotVolumeOptions.new()
	options.sliders = PackedStringArray(["Master", "sound", "music", "Voices"])
	options.custom_minimum_size.x = 300
	add_child(options)
	var values := func() -> Array:
		return ["Master", "sound", "music"].map(func(slider: String) -> float: return options.get_slider(slider).value)
	report("found", [values.call(), Earshot.sound_volume, snappedf(AudioServer.get_bus_volume_linear(0), 0.01)])
	report("before", FileAccess.get_file_as_string("res://volumes.json"))
	options.get_slider("music").value = 0.3
	report("set", Earshot.music_volume)
	report("after", JSON.parse_string(FileAccess.get_file_as_string("res://volumes.json")))
	if FileAccess.file_exists("res://volumes.json.damaged"):
		report("kept", FileAccess.get_file_as_string("res://volumes.json.damaged"))
	var late := add_bus("Öl")
	await frames(3)
	report("late-bus", snappedf(AudioServer.get_bus_volume_linear(late), 0.01))
	for file in OS.get_cmdline_user_args().slice(1):
		get_viewport().get_texture().get_image().save_png(file)
