extends "res://fixtures/fixture.gd"
## HRTF_FOLDER holds a resource made by `earshot hrtf`, and a damaged copy of it.


func listen(label: String) -> void:
	await wait(0.2)
	for side: float in [-1.0, 1.0]:
		player(noise(0.1, false, 0.03), Vector3(10.0 * side, 0, 0)).play()
		await take("%s_%d" % [label, side], 0.35)


func run() -> void:
	Earshot.output_mode = "headphones"
	await listen("built-in")
	Earshot.hrtf = OS.get_environment("HRTF_FOLDER").path_join("own.tres")
	await listen("own")
	Earshot.hrtf = OS.get_environment("HRTF_FOLDER").path_join("damaged.tres")
	await listen("damaged")
