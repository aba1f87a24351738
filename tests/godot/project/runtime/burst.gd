extends "res://fixtures/fixture.gd"
## At 25 frames a second.

var burst := noise(0.02)


func shoot(count: int) -> void:
	for shot in count:
		Earshot.play(burst, Vector3(2, 0.3, -1.5), {"unit_size": 0.5})
		await frames(2)


func run() -> void:
	room(Vector3(7, 3, 5), "plaster")
	player(null, Vector3.ZERO)
	await wait(2.0)
	for count: int in [1, 10]:
		shoot(count)
		await take("%d" % count, 3.0)
