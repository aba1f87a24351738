extends "res://fixtures/fixture.gd"
## Under the simulated clock: a server body lies beyond 300 nodes, and nothing more is made on any server.

const NODES := 300


func run() -> void:
	Earshot.tier = "low"
	set_meta(&"earshot_material", material(1.0))
	for index in NODES:
		box(StaticBody3D.new(), Vector3(20 + floori(index / 20.0), -5, index % 20) * 1.5, Vector3.ONE)
	var shape := box_shape(Vector3.ONE)
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid(), Transform3D(Basis.IDENTITY, Vector3.LEFT * 100))
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	player(clip(0.1, func(_time: float) -> float: return 0.0, true), Vector3.ONE).play()
	await wait(2.0)
	report("serverBodies", Earshot.get_statistics().bodies - NODES)
	PhysicsServer3D.free_rid(body)
