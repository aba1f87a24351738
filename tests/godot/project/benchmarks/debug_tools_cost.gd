extends "res://benchmarks/crowd.gd"
## A benchmark: after the crowd's own, the same crowd under each of the debug tools.

var debug := EarshotDebug3D.new()
var panel := EarshotPanel.new()
var drawn: Array[Dictionary] = []


func note_drawing() -> void:
	drawn.append(debug.get_statistics())


func time(label: String) -> void:
	await watch(1.5, true)
	drawn.clear()
	var seen := await watch(5.0, true)
	seen.drawingMs = drawn.map(func(figures: Dictionary) -> float: return figures.frame_ms)
	seen.inspectionMs = drawn.map(func(figures: Dictionary) -> float: return figures.inspection_ms)
	report(label, seen)


func run() -> void:
	await super.run()
	get_tree().process_frame.connect(note_drawing)
	debug.hide()
	panel.hide()
	add_child(debug)
	add_child(panel)
	await time("hidden")
	panel.show()
	await time("panel")
	panel.hide()
	debug.source = homes.keys().back()
	debug.show()
	await time("one")
	debug.source = null
	debug.show_edges = true
	debug.show_sky_fan = true
	debug.show_escaping_rays = true
	await time("all")
