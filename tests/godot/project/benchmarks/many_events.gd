extends "res://fixtures/fixture.gd"
## A benchmark: 500 events of five kinds in one frame, twice a second, in a hall with pillars.

const EVENTS := 500
const KINDS := ["gunshot", "hit", "gore", "footstep", "explosion"]
const SURFACES := ["wood", "stone", "glass", "metal"]


func run() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 9
	var somewhere := func() -> Vector3: return Vector3(random.randf_range(-28, 28), 0, random.randf_range(-18, 18))
	Earshot.output_mode = "headphones"
	room(Vector3(60, 10, 40), "concrete")
	for pillar in 30:
		box(StaticBody3D.new(), somewhere.call(), Vector3(1, 10, 1))
	noise(0.3).save_to_wav("res://shot.wav")
	var rows := []
	for kind: String in KINDS:
		rows.append({"event": kind, "kind": kind, "sound": "shot"})
		for surface: String in SURFACES.slice(1):
			rows.append({"event": kind, "kind": kind, "sound": "shot", "when": {"surface": surface}})
	var bank := {"version": 1, "sounds": {"shot": {"recordings": ["shot.wav", "shot.wav"]}}, "rows": rows}
	FileAccess.open("res://many.json", FileAccess.WRITE).store_string(JSON.stringify(bank))
	Earshot.load_bank("res://many.json")
	var played := [0]
	Earshot.event_played.connect(func(_id: int, _event: StringName, _row: String, _at: Vector3) -> void: played[0] += 1)
	await wait(1.0)

	var bursts := []
	for burst in 15:
		var points := range(EVENTS).map(func(_index: int) -> Vector3: return somewhere.call())
		var events := KINDS.map(func(kind: String) -> StringName: return kind)
		var circumstances := SURFACES.map(func(surface: String) -> Dictionary: return {"surface": surface, "weapon": "rifle"})
		played[0] = 0
		var began := Time.get_ticks_usec()
		for index in EVENTS:
			Earshot.emit(events[index % 5], points[index], circumstances[index % 4])
		var emitting_ms := (Time.get_ticks_usec() - began) / 1000.0
		await frames(1)
		var statistics := Earshot.get_statistics()
		var frame_ms: float = emitting_ms + statistics.frame_ms - statistics.emit_ms
		var later_ms := 0.0
		var frames_to_start := 1
		for frame in 45:
			frames_to_start += int(Earshot.get_statistics().waiting > 0)
			await frames(1)
			later_ms = maxf(later_ms, Earshot.get_statistics().frame_ms)
		bursts.append({
			"emittingMs": emitting_ms, "frameMs": frame_ms, "longestLaterFrameMs": later_ms, "played": played[0],
			"framesToStart": frames_to_start,
		})
	report("bursts", bursts)
