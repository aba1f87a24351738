extends "res://fixtures/fixture.gd"
## In real time: the game waits for threads that need Earshot's scripts, wherever Earshot runs the game's code.

var _files := 0


## Does its work as it is freed.
class Farewell:
	extends RefCounted
	var work: Callable

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			work.call()


## Does its work as it is asked for a playback.
class AskingStream:
	extends AudioStream
	var work: Callable
	var inner: AudioStream

	func _instantiate_playback() -> AudioStreamPlayback:
		work.call()
		return inner.instantiate_playback()

	func _get_length() -> float:
		return inner.get_length()

	func _is_monophonic() -> bool:
		return false


class AskingLogger:
	extends Logger
	var work: Callable

	func _log_error(_a: String, _b: String, _c: int, _d: String, _e: String, _f: bool, _g: int, _h: Array) -> void:
		work.call()


## The padding keeps the loader from reaching the material until the main thread waits.
func material_file() -> String:
	_files += 1
	var path := "res://material_%d.tres" % _files
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_line('[gd_resource type="EarshotMaterial" format=3]')
	for index in 3000:
		file.store_line('[sub_resource type="Curve" id="c%d"]' % index)
	file.store_line("[resource]\nthickness = 0.25")
	return path


func load_on_thread(label: String, polls := false) -> void:
	var path := material_file()
	ResourceLoader.load_threaded_request(path)
	while polls and ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		Earshot.get_statistics()
	report(label, ResourceLoader.load_threaded_get(path).thickness)


func make_on_thread(label: String) -> void:
	var thread := Thread.new()
	thread.start(material.bind(0.5, 20.0, 0.25))
	report(label, thread.wait_to_finish().thickness)


func run() -> void:
	Earshot.adopt_players = true
	for kind: String in ["earshot", "adopted"]:
		for polls: bool in [false, true]:
			var node := player_of(kind, noise(0.05), Vector3.ONE)
			add_child(node)
			node.play()
			await node.finished
			load_on_thread("finished, %s, %s" % [kind, "polling" if polls else "waiting"], polls)

	var edited := EarshotMaterial.new()
	edited.changed.connect(make_on_thread.bind("changed"))
	edited.thickness = 1.0

	var stream := AskingStream.new()
	stream.inner = noise(0.05)
	stream.work = make_on_thread.bind("stream")
	player(stream, Vector3.ONE).play()

	var farewell := Farewell.new()
	farewell.work = make_on_thread.bind("freed")
	var owner_of_stream := player(AudioStreamWAV.new(), Vector3.ONE)
	owner_of_stream.stream.set_meta(&"farewell", farewell)
	farewell = null
	owner_of_stream.free()

	var logger := AskingLogger.new()
	logger.work = make_on_thread.bind("logged")
	OS.add_logger(logger)
	edited.load_preset("no such preset")
	OS.remove_logger(logger)

	await load_what_is_mapped()
	report("crossed", cross_calls())


func load_what_is_mapped() -> void:
	player(tone(500), Vector3.ONE).play()
	await frames(5)
	var path := material_file()
	ResourceLoader.load_threaded_request(path)
	Earshot.material_map = {"Vault": path}
	box(StaticBody3D.new(), Vector3(3, 0, 0), Vector3.ONE).name = "Vault"
	while Earshot.get_statistics().bodies == 0:
		await frames(1)
	report("mapped", ResourceLoader.load_threaded_get(path).thickness)


## Threads that dawdle in Earshot's signal, so that their calls end in any order. Counts the right results.
func cross_calls() -> int:
	var work := func(worker: int) -> int:
		var random := RandomNumberGenerator.new()
		random.seed = worker
		var right := 0
		for turn in 50:
			var made := EarshotMaterial.new()
			made.changed.connect(func() -> void: OS.delay_usec(random.randi_range(0, 3000)))
			made.thickness = 1.0 + worker + turn
			right += int(made.load_preset("glass") and made.duplicate().thickness == made.thickness)
		return right
	var threads: Array[Thread] = []
	for worker in 4:
		threads.append(Thread.new())
		threads[worker].start(work.bind(worker))
	var right: int = work.call(4)
	for thread in threads:
		right += thread.wait_to_finish()
	return right
