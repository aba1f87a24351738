extends "res://fixtures/fixture.gd"
## Where a player's sound goes: areas, buses that come late, and what a game does to all the buses that it finds.

const AHEAD := Vector3(0, 0, -10)

var kind: String
var steady := tone(800)


func add(stream: AudioStream, properties := {}) -> Node3D:
	var node := player_of(kind, stream, AHEAD)
	node.set("attenuation_filter_db", 0.0)
	for key: String in properties:
		node.set(key, properties[key])
	add_child(node)
	node.call("play")
	return node


func area(layers: int, bus: String) -> Area3D:
	var node := Area3D.new()
	collider(node, box_shape(Vector3.ONE * 4))
	node.collision_layer = layers
	node.audio_bus_override = true
	node.audio_bus_name = bus
	node.position = AHEAD
	add_child(node)
	return node


func run() -> void:
	Earshot.adopt_players = true
	for each: String in ["stock", "earshot", "adopted"]:
		kind = each
		AudioServer.set_bus_layout(AudioBusLayout.new())
		AudioServer.set_bus_volume_db(add_bus("Quiet"), -20.0)
		await areas()
		await late_bus()
		await late_bus_in_area()
		await all_buses()
		await in_step()
		await many_late_buses()
		await on_time()
		await new_layouts()
		await handlers()
		await music()


func areas() -> void:
	var zone := area(2, "Quiet")
	await wait(0.1)
	var node := add(noise(0.02), {"area_mask": 3})
	await take(kind + "/shot-in-area", 0.3)
	node.set("area_mask", 0)
	node.call("play")
	await take(kind + "/shot-without-area", 0.3)
	node.free()
	node = add(steady)
	await hear(kind + "/other-layer")
	node.set("area_mask", 2)
	await hear(kind + "/own-layer")
	zone.position.x = 20
	await hear(kind + "/area-left")
	zone.position.x = 0
	await hear(kind + "/area-entered")
	zone.audio_bus_override = false
	await hear(kind + "/override-off")
	zone.free()
	zone = area(0xFFFFFFFF, "Quiet")
	await wait(0.1)
	node.call("play")
	await hear(kind + "/area-on-all-layers")
	zone.free()
	await hear(kind + "/area-freed")
	report(kind + "/bus-after-areas", node.get("bus"))
	node.free()


func late_bus() -> void:
	var node := add(steady, {"bus": &"Late"})
	await hear(kind + "/bus-missing")
	var late := add_bus("Late")
	AudioServer.set_bus_volume_db(late, -12.0)
	await hear(kind + "/bus-made")
	report(kind + "/late-name", node.get("bus"))
	var crowd := []
	for index in 10:
		crowd.append(add(steady, {"bus": &"Quiet" if index % 2 else &"Late"}))
	var later := add_bus("Later")
	await wait(0.2)
	crowd.append(add(steady, {"bus": &"Later"}))
	await wait(0.2)
	for other: Node in crowd + [node]:
		other.free()
	await wait(3.5)
	report(kind + "/indices-kept", [AudioServer.get_bus_name(late), AudioServer.get_bus_name(later)])
	var names := range(AudioServer.bus_count).map(AudioServer.get_bus_name)
	report(kind + "/shown", names.filter(func(bus: String) -> bool: return not bus.begins_with("_")))


func late_bus_in_area() -> void:
	var zone := area(0xFFFFFFFF, "Quiet")
	zone.reverb_bus_enabled = true
	await wait(0.1)
	var node := add(steady, {"bus": &"Awaited"})
	await wait(0.1)
	add_bus("Awaited")
	report(kind + "/late-name-in-area", [node.get("bus"), zone.audio_bus_override, zone.reverb_bus_enabled])
	node.free()
	zone.free()
	await wait(0.2)


func all_buses() -> void:
	var node := add(steady, {"unit_size": 1.0})
	await hear(kind + "/far")
	for bus in AudioServer.bus_count:
		for effect in AudioServer.get_bus_effect_count(bus):
			AudioServer.set_bus_effect_enabled(bus, effect, false)
	await hear(kind + "/effects-disabled")
	for bus in AudioServer.bus_count:
		AudioServer.set_bus_bypass_effects(bus, true)
	await hear(kind + "/effects-bypassed")
	for bus in AudioServer.bus_count:
		while AudioServer.get_bus_effect_count(bus) > 0:
			AudioServer.remove_bus_effect(bus, 0)
	await hear(kind + "/effects-removed")
	for bus in AudioServer.bus_count:
		AudioServer.set_bus_volume_db(bus, -6.0)
	await hear(kind + "/all-turned-down")
	for bus in AudioServer.bus_count:
		AudioServer.set_bus_volume_db(bus, 0.0)
	node.free()
	await wait(0.2)


func inverted(stream: AudioStreamWAV) -> AudioStreamWAV:
	var samples := stream.data
	for at in range(0, samples.size(), 2):
		samples.encode_s16(at, -samples.decode_s16(at))
	var opposite := stream.duplicate()
	opposite.data = samples
	return opposite


## Two halves of one noise cancel only where their buses are in step.
func in_step() -> void:
	var shot := noise(0.1)
	var opposite := inverted(shot)
	var keeper := add(clip(1.0, func(_time: float) -> float: return 0.0, true))
	var first := add(shot)
	await take(kind + "/alone", 0.4)
	add_bus("Opened")
	first.call("play")
	var second := add(opposite, {"bus": &"Opened"})
	await take(kind + "/cancelled", 0.4)
	for node: Node in [keeper, first, second]:
		node.free()


func many_late_buses() -> void:
	var crowd := [add(steady)]
	await wait(0.2)
	var before := AudioServer.bus_count
	for index in 8:
		add_bus("Peer %d" % index)
		crowd.append(add(steady, {"bus": "Peer %d" % index, "volume_db": -80.0}))
		await take("%s/peer-%d" % [kind, index], 0.1)
	report(kind + "/buses-gained", AudioServer.bus_count - before)
	for node: Node in crowd:
		node.free()
	await wait(0.2)


## The time from a flat click, which nothing delays, to the player's own.
func on_time() -> void:
	var click := clip(0.02, func(time: float) -> float: return 0.5 * float(time > 0.005 and time < 0.0052))
	var flat := AudioStreamPlayer.new()
	flat.stream = click
	add_child(flat)
	AudioServer.set_bus_layout(Earshot.generate_bus_layout())
	var keeper := add(clip(1.0, func(_time: float) -> float: return 0.0, true))
	await wait(2.2)
	for when: String in ["first", "after-a-bus", "after-another"]:
		if when != "first":
			add_bus(when)
			keeper.set("bus", when)
			await wait(2.2 if when == "after-another" else 0.0)
		await get_tree().physics_frame
		var node := add(click, {"bus": keeper.get("bus"), "position": 3 * AHEAD, "unit_size": 30.0})
		flat.play()
		await take("%s/timed/%s" % [kind, when], 0.3)
		node.free()
	keeper.free()
	flat.free()
	await wait(0.2)


func new_layouts() -> void:
	AudioServer.set_bus_volume_db(AudioServer.get_bus_index("Quiet"), -20.0)
	var node := add(steady, {"bus": &"Quiet"})
	await wait(0.2)
	get_tree().physics_frame.connect(AudioServer.set_bus_layout.bind(Earshot.generate_bus_layout()), CONNECT_ONE_SHOT)
	node.call("play")
	await hear(kind + "/played-on-new-layout")
	report(kind + "/bus-after-layout", node.get("bus"))
	node.free()


## Two plays in one frame make the stock player emit finished as it starts the second.
func handlers() -> void:
	var node := add(steady, {"bus": &"Quiet", "max_distance": 50.0})
	var seen := []
	node.connect("finished", func() -> void: seen.append(["bus", "max_db", "max_distance", "area_mask"].map(node.get)))
	node.call("play")
	await wait(0.2)
	report(kind + "/seen-in-finished", seen)
	node.free()
	await wait(0.2)


## Its two channels are opposite, so it is silent in mono.
func music() -> void:
	var stereo := clip(2.0, func(time: float) -> float: return 0.1 * sin(TAU * 800 * time) * (1 - 2 * (roundi(time * 48000) % 2)))
	stereo.stereo = true
	var node := add(stereo, {"attenuation_model": AudioStreamPlayer3D.ATTENUATION_DISABLED, "panning_strength": 0.0})
	await hear(kind + "/music")
	report(kind + "/music-voices", Earshot.get_statistics().voices)
	node.set("panning_strength", 1.0)
	await wait(0.2)
	report(kind + "/panned-voices", Earshot.get_statistics().voices)
	node.free()
	node = add(steady, {"attenuation_model": AudioStreamPlayer3D.ATTENUATION_DISABLED})
	await wait(0.2)
	node.set("panning_strength", 0.0)
	await take(kind + "/becoming-music", 0.3)
	node.free()
	await wait(0.2)
