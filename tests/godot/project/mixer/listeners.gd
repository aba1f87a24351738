extends "res://fixtures/fixture.gd"
## A steady source 10 m ahead of the origin. Its level tells how far away the listener is, and its balance which way.

const PORT := 42421


func listener_at(at: Vector3, parent: Node = self) -> AudioListener3D:
	var node := AudioListener3D.new()
	node.position = at
	parent.add_child(node)
	return node


func run() -> void:
	Earshot.output_mode = "speakers"
	Earshot.adopt_players = true
	for kind: String in ["earshot", "adopted"]:
		var node := player_of(kind, tone(500), Vector3(0, 0, -10))
		add_child(node)
		node.call("play")
		await choosing(kind + "/")
		node.free()
	var source := player(tone(500), Vector3(0, 0, -10))
	source.play()
	await turning()
	await third_person()


func choosing(prefix: String) -> void:
	await hear(prefix + "camera")
	remove_child(camera)
	await hear(prefix + "nobody")
	add_child(camera)
	await hear(prefix + "camera-back", 0.4)
	var four := range(4).map(func(i: int) -> AudioListener3D: return listener_at(Vector3(0, 0, 10 * (i + 1))))
	four[2].make_current()
	await hear(prefix + "third-of-four", 0.4)
	four[0].make_current()
	await hear(prefix + "first-of-four", 0.4)
	Earshot.listener = four[3]
	await hear(prefix + "overridden", 0.4)
	for node: Node in [four[3], four[2], four[1], four[0]]:
		node.free()
	await hear(prefix + "all-freed", 0.4)

	var viewport := SubViewport.new()
	viewport.audio_listener_enable_3d = true
	add_child(viewport)
	viewport.add_child(Camera3D.new())
	listener_at(Vector3(0, 0, 10), viewport).make_current()
	await hear(prefix + "two-viewports", 0.4)
	get_viewport().audio_listener_enable_3d = false
	await hear(prefix + "sub-viewport", 0.4)
	viewport.free()
	get_viewport().audio_listener_enable_3d = true

	var origin := XROrigin3D.new()
	var headset := XRCamera3D.new()
	origin.position.z = 30.0
	origin.add_child(headset)
	add_child(origin)
	headset.make_current()
	await hear(prefix + "xr", 0.4)
	origin.free()
	camera.make_current()
	await wait(0.3)


func turning() -> void:
	camera.rotation.y = PI / 2
	await hear("camera-turned-left", 0.4)
	camera.rotation.y = 0.0
	Earshot.head_rotation = Vector3(0, PI / 2, 0)
	await hear("head-turned-left")
	Earshot.head_rotation = Vector3.ZERO
	var tracker := PacketPeerUDP.new()
	tracker.set_dest_address("127.0.0.1", PORT)
	var yaw_right := PackedFloat64Array([0, 0, 0, 90, 0, 0]).to_byte_array()
	Earshot.opentrack_port = PORT
	for is_on: bool in [false, true]:
		Earshot.opentrack = is_on
		await frames(2)
		tracker.put_packet("noise".to_utf8_buffer())
		tracker.put_packet(yaw_right)
		await hear("opentrack-on" if is_on else "opentrack-off")
	await hear("opentrack-lost", 1.2)
	Earshot.opentrack = false


func third_person() -> void:
	Earshot.diffraction = false
	box(StaticBody3D.new(), Vector3(0, 0, 1.1), Vector3(50, 50, 0.2)).set_meta(&"earshot_material", material(1.0, 40.0))
	for i in 24:
		camera.position.z += 0.049
		await frames(1)
	await hear("pressed-into-wall")
	camera.position.z = 4.0
	camera.rotation.y = PI / 2
	await hear("behind-wall", 0.4)
	var head := Node3D.new()
	add_child(head)
	Earshot.trace_from = head
	await hear("traced-from-character", 0.4)
