@abstract
extends RefCounted
## The kind of player under test.

## High enough that the loudness cap never acts.
const MAX_DB := 80.0


## Gives a body its acoustic material.
@abstract func dress(body: StaticBody3D, material: Dictionary) -> void


## Plays a clip on a new node, which is freed when the clip ends.
@abstract func shoot(parent: Node3D, at: Vector3, clip: AudioStream, unit_size: float) -> void
