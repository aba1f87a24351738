extends "res://fixtures/fixture.gd"

const AT := Vector3(2, 0.3, -1.5)
const PER_FRAME := 100

var burst := noise(0.02, false, 0.03)


func spawn(kind: String, at := AT) -> void:
	var node := player_of(kind, burst, at)
	node.connect("finished", node.queue_free)
	add_child(node)
	node.call("play")


func resident_bytes() -> int:
	return 4096 * int(FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().split(" ")[1])


func run() -> void:
	Earshot.adopt_players = true
	Earshot.tune_kind("other", 16)
	room(Vector3(7, 3, 5), material(0.4))
	await wait(1.0)
	spawn("earshot")
	await take("first", 1.0)
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var marks := []
	for shot in 10000:
		spawn("adopted" if shot % 5 == 0 else "earshot", AT * random.randf())
		if shot % PER_FRAME == 0:
			await frames(1)
		if shot % 2000 == 1999:
			await wait(1.5)
			marks.append([resident_bytes(), Performance.get_monitor(Performance.OBJECT_COUNT), AudioServer.bus_count])
	report("marks", marks)
	spawn("earshot")
	await take("last", 1.0)
	report("voices", Earshot.get_statistics().voices)
