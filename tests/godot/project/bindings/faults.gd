extends "res://fixtures/fixture.gd"
## Needs the library with tests/godot/faulty-main.ts in it.


func run() -> void:
	var faulty: Node = ClassDB.instantiate(&"EarshotFaulty")
	add_child(faulty)
	var heard := []
	faulty.connect(&"echoed", func(value: Variant) -> void: heard.append(value))
	var values := [1, 2.5, "é", true, null, Vector3(1, 2, 3), [1, [2]], {"a": 1}, PackedFloat32Array([1.5]), Color.RED, self]
	var returned := values.map(func(value: Variant) -> Variant: return faulty.call(&"echo", value))
	report("round-trip", [returned == values, heard == values])
	report("failed", [faulty.call(&"fail"), faulty.call(&"fail"), faulty.call(&"recurse")])
	await frames(10)
	report("frames", faulty.get(&"frames"))
