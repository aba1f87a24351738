extends "res://stage.gd"
## Needs the library with tests/godot/probe.ts in it.


func run() -> void:
	var probe: Node = ClassDB.instantiate(&"EarshotProbe")
	add_child(probe)
	var heard := []
	probe.connect(&"echoed", func(value: Variant) -> void: heard.append(value))
	var values := [1, 2.5, "é", true, null, Vector3(1, 2, 3), [1, [2]], {"a": 1}, PackedFloat32Array([1.5]), Color.RED, self]
	var returned := values.map(func(value: Variant) -> Variant: return probe.call(&"echo", value))
	report("round-trip", [returned == values, heard == values])
	report("failed", [probe.call(&"fail"), probe.call(&"fail"), probe.call(&"recurse")])
	await frames(10)
	report("frames", probe.get(&"frames"))
