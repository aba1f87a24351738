// The members and help of the Earshot singleton. Those for events are in singleton-events.ts.
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { SETTINGS } from "../../shared/settings-table.ts";
import type { Earshot } from "./singleton.ts";
import { eventMethods, eventProperties, eventSignals } from "./singleton-events.ts";

const settings = Object.entries(SETTINGS).map(([name, setting]) => [
  name,
  { ...setting, reach: "script", doc: `${setting.doc} It is the project setting \`${setting.path}\`.` },
]);

export const singletonDeclaration: ClassDeclaration<Earshot> = {
  name: "Earshot",
  doc: "Plays events, music and sounds without nodes, answers questions about the level, and holds the settings. Each project setting is also a property here, and takes effect in play.",
  properties: {
    listener: {
      type: { object: "Node3D" },
      reach: "script",
      doc: "The node to hear from. While it is null, the listener is Godot's: the current `AudioListener3D`, else the current camera.",
    },
    trace_from: {
      type: { object: "Node3D" },
      reach: "script",
      doc: "While it is set, sound is heard from this node's position, and the listener only decides which way the ears face. For a third-person game, set it to the character's head.",
    },
    head_rotation: {
      type: "Vector3",
      reach: "script",
      doc: "An extra rotation of the head, relative to the listener, for head tracking. It is in radians, like `Node3D.rotation`.",
    },
    ...eventProperties,
    ...Object.fromEntries(settings),
  },
  signals: eventSignals,
  methods: {
    ...eventMethods,
    play: {
      parameters: [
        { name: "stream", type: { object: "AudioStream" } },
        { name: "position", type: "Vector3" },
        { name: "options", type: "Dictionary", default: {} },
      ],
      result: "int",
      doc: "Plays a stream at a point, with no node, and returns its id, or 0 if nothing plays. The options are `bus`, `from_position`, and the properties of `EarshotPlayer3D` that shape a sound, such as `volume_db` and `pitch_scale`. It pauses with the tree.",
    },
    stop: {
      parameters: [{ name: "id", type: "int" }],
      doc: "Stops a sound that `play` or `emit` started. Its reflections and reverb die away naturally.",
    },
    stop_all: {
      doc: "Stops every sound that `play` or `emit` started, except menu sounds. Follow it with `cut_tails` to leave a level in silence.",
    },
    is_playing: {
      parameters: [{ name: "id", type: "int" }],
      result: "bool",
      isConst: true,
      doc: "True until that sound of `play` or `emit` has ended.",
    },
    cut_tails: {
      doc: "Fades out all reverb, and the reflections of sounds that have ended, in a tenth of a second. Use it when the scene changes.",
    },
    notify_teleport: {
      doc: "Tells Earshot that the listener has just teleported, so that sounds crossfade to the new place with no sweep in pitch. Jumps of over half a metre, and changes of camera, are noticed without it.",
    },
    register_body: {
      parameters: [
        { name: "body", type: "RID" },
        { name: "material", type: "Variant", default: null },
      ],
      doc: "Gives a body that was made on `PhysicsServer3D` a preset's name or an `EarshotMaterial`, and has it heard at once, wherever it is. Without this, such a body is found when it is near the listener or a sound.",
    },
    unregister_body: {
      parameters: [{ name: "body", type: "RID" }],
      doc: "Leaves out a body that was made on `PhysicsServer3D`, registered or not, for as long as it stays in its space.",
    },
    query_path: {
      parameters: [
        { name: "from", type: "Variant" },
        { name: "to", type: "Vector3" },
        { name: "with_reverb", type: "bool", default: true },
      ],
      result: "Dictionary",
      doc: "Returns how a sound would reach a listener at `to`. If `from` is a point, levels are relative to the same sound 1 m away with no walls. If it is an `AudioStreamPlayer3D` or `EarshotPlayer3D`, playing or not, levels are relative to its stream, and include its volume, distance curve, cone and body. `level_db` is the level in the mid band. `bands_db`, `direct_db` and `reverb_db` each hold low, mid and high. `occlusion_db` is how much obstacles take from the direct sound, and `muffling_db` is how much more the treble loses than the bass. `delay` is in seconds, and `direction` points from `to` towards where the sound seems to come from. If `with_reverb` is false, only the direct sound counts.",
    },
    query_room: {
      result: "Dictionary",
      doc: "Describes the room that the listener is in. `decay` is the RT60: the seconds that reverb takes to fall by 60 dB. `reverb_db` is the level of the reverb of a sound made there, relative to that sound 1 m away. Both hold low, mid and high. The probe also estimates `mean_free_path` in metres, `absorption`, `volume` in cubic metres, and `openness`. Empty if there is no listener.",
    },
    query_sky: {
      result: "Dictionary",
      doc: "Describes how exposed the listener is to the sky. `openness` is the share of the sky that is in sight, and `enclosure` is as in `get_enclosure`. `roof_exposure` is the share of what is overhead that has open sky just beyond it. `bands_db` is how much an `EarshotAmbience` gains or loses here, in low, mid and high. `direction` is where it comes from, and is short when it comes from all round. Empty if there is no listener.",
    },
    get_enclosure: {
      parameters: [{ name: "position", type: "Vector3" }],
      result: "float",
      doc: "Returns how enclosed a point is: 0 on open ground, and 1 in a sealed room. It is the share of rays from there that do not escape within six straight segments.",
    },
    get_geometry: {
      result: "Array",
      doc: "Returns the geometry that Earshot uses, as one dictionary for each material of each solid. `faces` holds its triangles in global coordinates, as `ConcavePolygonShape3D` takes them. `fill` is `sheet`, `closed` or `convex`, and `solid` is the solid's number. The other keys are the properties of an `EarshotMaterial`. Voxels come as boxes. The list is complete once the statistics say `is_ready`, and holds only voxels while `late` is `probe`. It is slow, and meant for tools.",
    },
    generate_bus_layout: {
      result: { object: "AudioBusLayout" },
      doc: "As `AudioServer.generate_bus_layout`, without the buses that Earshot adds while the game runs.",
    },
    get_material_presets: {
      result: "PackedStringArray",
      isConst: true,
      doc: "The names that `earshot_material` takes.",
    },
    get_statistics: {
      result: "Dictionary",
      isConst: true,
      doc: "Returns figures about what Earshot is doing. `voices` counts the voices in use, including those that only have early reflections left to play. `sounding` counts the sounds that have a voice, by kind, `resting` those that wait for one, and `waiting` those that wait for a physics step to start in. `bodies`, `pieces` and `triangles` give the level's size, and `is_ready` is true once all of it is heard. `late` is the reverb engine in use. `tick_ms` and `frame_ms` are the last times on the simulation thread and the main thread, and `emit_ms` estimates the part spent in `emit`. `tier` is the quality tier, and `longest_wait_ticks` is the longest that a source has waited for an update. `audio_load` is the audio thread's time as a share of its budget, `taps` and `hrirs` are how many it renders, and `is_shedding` is true while it drops detail to keep up. `backend` says where rays are traced, and `backend_reason` why that is not the GPU. These count from the start of the game: `tier_changes`, `blocks`, `late_blocks`, `gpu_legs` (ray segments), `gpu_meshes_sent`, `longest_frame_ms`, `ticks`, `probes`, `ray_batches`, `sources_solved`, and `inspected_ticks` (ticks that served a debug tool).",
    },
  },
};
