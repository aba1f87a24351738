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
      doc: "While it is set, sound is heard at this node's place, and the listener only says which way the ears face. For a third-person game, set it to the character's head.",
    },
    head_rotation: {
      type: "Vector3",
      reach: "script",
      doc: "Turns the ears apart from the listener, in radians, as `Node3D.rotation` would.",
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
    stop: { parameters: [{ name: "id", type: "int" }], doc: "Ends a sound of `play` or `emit`. Its echoes ring out." },
    stop_all: {
      doc: "Ends every sound of `play` and `emit`, but for menu sounds. Follow it with `cut_tails` to leave a level in silence.",
    },
    is_playing: {
      parameters: [{ name: "id", type: "int" }],
      result: "bool",
      isConst: true,
      doc: "True until that sound of `play` or `emit` has ended.",
    },
    cut_tails: {
      doc: "Fades out all reverb, and the echoes of sounds that have ended, in a tenth of a second. For a change of scene.",
    },
    notify_teleport: {
      doc: "Says that the listener has just jumped, so that sound crossfades and does not glide. Jumps of over half a metre, and changes of camera, are noticed without it.",
    },
    register_body: {
      parameters: [
        { name: "body", type: "RID" },
        { name: "material", type: "Variant", default: null },
      ],
      doc: "Adds a body that was made on `PhysicsServer3D`, with a preset's name or an `EarshotMaterial`. Its moves are followed. Call it again after editing its shapes.",
    },
    unregister_body: {
      parameters: [{ name: "body", type: "RID" }],
      doc: "Takes it out again. Call it before freeing the body.",
    },
    query_path: {
      parameters: [
        { name: "from", type: "Variant" },
        { name: "to", type: "Vector3" },
        { name: "with_reverb", type: "bool", default: true },
      ],
      result: "Dictionary",
      doc: "How a sound would be played to a listener at `to`. `from` is a point, and then levels are against the sound at 1 m in the open. Or it is an `AudioStreamPlayer3D` or `EarshotPlayer3D`, playing or not, and then they are against its stream, and count its volume, distance curve, cone and body. `level_db` is the mid band; `bands_db`, `direct_db` and `reverb_db` are low, mid and high. `occlusion_db` is what cover takes from the direct sound, and `muffling_db` how much more is taken from treble than from bass. `delay` is in seconds, and `direction` points from `to` to where the sound comes from. Without `with_reverb`, only the direct sound counts.",
    },
    query_room: {
      result: "Dictionary",
      doc: "The room at the listener, in low, mid and high: `decay` in seconds, and `reverb_db`, its answer to a sound made there, against that sound at 1 m. Also the probe's estimates: `mean_free_path` in metres, `absorption`, `volume` in cubic metres, and `openness`. Empty where there is no listener.",
    },
    query_sky: {
      result: "Dictionary",
      doc: "The sky at the listener. `openness` is the share of it in sight, `enclosure` as `get_enclosure`, and `roof_exposure` the share of what is overhead that has the sky just beyond it. `bands_db` is what an `EarshotAmbience` gains or loses here, in low, mid and high, and `direction` where it comes from: short for a diffuse field. Empty where there is no listener.",
    },
    get_enclosure: {
      parameters: [{ name: "position", type: "Vector3" }],
      result: "float",
      doc: "The share of sound made there that finds no way out within six legs: 0 on open ground, and 1 in a sealed room.",
    },
    get_geometry: {
      result: "Array",
      doc: "What sound meets, as a dictionary for each material of each solid: its `faces`, as `ConcavePolygonShape3D` takes them, in the world; its `fill`, which is `sheet`, `closed` or `convex`; the number of its `solid`; and the properties of an `EarshotMaterial`. Voxels come as boxes. It is whole once the statistics say `is_ready`, and holds only voxels while `late` is `probe`. It is slow, and meant for tools.",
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
      doc: "The present `voices`, echoing ones included; `sounding`, by kind, and `resting`, for those with and without a place in the pool; `waiting`, for a physics step to start in; `bodies`, `pieces` and `triangles`; `is_ready`, once the whole level is heard; `late`, the engine that is sounding; `tick_ms` and `frame_ms`, the last times on the simulation thread and the main one, and `emit_ms`, an estimate of the part spent in `emit`; the quality's `tier`, and `longest_wait_ticks`, for a source's turn; `audio_load`, against its budget, `taps`, `hrirs` and `is_shedding`; `backend`, and `backend_reason` where that is not the GPU; and, since the start, `tier_changes`, `blocks`, `late_blocks`, `gpu_legs`, `gpu_meshes_sent`, `longest_frame_ms`, `ticks`, `probes`, `ray_batches`, `sources_solved`, and `inspected_ticks`, in which an instrument was answered.",
    },
  },
};
