import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { GodotObject, Node } from "../../bindings/generated/godot.ts";
import { DECAY_SCALE_RANGE, FLOOR_RANGE, GAIN_RANGE, STRENGTH_RANGE } from "../../shared/settings-table.ts";
import { WORLD_KINDS } from "../../shared/sound-kinds.ts";
import { gameBusNames } from "../mixer/private-buses.ts";
import { ATTENUATION_MODELS } from "../playback/source-parameters.ts";
import type { EarshotPlayer3D } from "./player.ts";

export const playerDeclaration: ClassDeclaration<EarshotPlayer3D> = {
  name: "EarshotPlayer3D",
  doc: "Plays a stream through the acoustics of the level. It has the members of `AudioStreamPlayer3D`, except that physics replaces the distance filter, `doppler_tracking` and area reverb. Its echoes and tail outlive the stream and the node.",
  enums: { AttenuationModel: ATTENUATION_MODELS },
  enumDocs: { AttenuationModel: "As in `AudioStreamPlayer3D`." },
  signals: { finished: { doc: "The stream has ended. Its echoes may still be on their way." } },
  properties: {
    stream: { type: { object: "AudioStream" }, doc: "What to play. It is heard in mono." },
    attenuation_model: {
      type: "int",
      enumName: "AttenuationModel",
      choices: ["Inverse", "Inverse Square", "Logarithmic", "Disabled"],
      doc: "How the whole response fades with distance. Inverse is the physical one.",
    },
    volume_db: { type: "float", range: "-80,80,suffix:dB", doc: "The level at `unit_size`, in the open." },
    volume_linear: { type: "float", reach: "script", doc: "`volume_db` as an amplitude." },
    unit_size: {
      type: "float",
      range: "0.1,100,0.01,or_greater",
      doc: "The distance at which it is heard at `volume_db`.",
    },
    max_db: { type: "float", range: "-24,6,suffix:dB", doc: "Caps direct and reverberant sound together." },
    pitch_scale: { type: "float", range: "0.01,4,0.01,or_greater", doc: "Scales pitch and tempo." },
    playing: { type: "bool", getter: "is_playing", reach: "editor", doc: "True while the stream plays." },
    autoplay: { type: "bool", getter: "is_autoplay_enabled", doc: "Plays on entering the tree." },
    stream_paused: { type: "bool", reach: "script", doc: "Holds the stream. Echoes that are on their way ring out." },
    max_distance: {
      type: "float",
      range: "0,4096,0.01,or_greater,suffix:m",
      doc: "Fades to silence at this distance. 0 is never.",
    },
    max_polyphony: { type: "int", doc: "How many plays may overlap. One more stops the oldest." },
    panning_strength: {
      type: "float",
      range: "0,3,0.01,or_greater",
      doc: "Has no effect: sound comes from its true direction. It is here so that scenes and scripts carry over.",
    },
    bus: { type: "StringName", choices: gameBusNames, doc: "The bus that carries the sound and its reverb." },
    area_mask: {
      type: "int",
      hint: { kind: "physics layers" },
      doc: "An `Area3D` on these layers that overrides the audio bus sends it there, while it is inside.",
    },
    source_radius: {
      type: "float",
      range: "0.01,10,0.01,or_greater,suffix:m",
      doc: "In metres. A larger source is covered more gradually, and gets no louder within this distance.",
    },
    doppler_strength: { type: "float", range: STRENGTH_RANGE, doc: "Scales its Doppler effect. 0 is off." },
    kind: {
      type: "String",
      choices: WORLD_KINDS,
      doc: "Its kind in the voice budget, from the next play on. Where it has no voice it plays on unheard.",
    },
    ignores_time_scale: { type: "bool", doc: "It keeps its speed in slow motion." },
    ignores_volume: { type: "bool", doc: "`Earshot.sound_volume` does not scale it." },
    emission_angle_enabled: {
      type: "bool",
      getter: "is_emission_angle_enabled",
      group: { name: "Emission Angle", prefix: "emission_angle_" },
      doc: "Makes it directional, along its −z axis. Each echo is filtered by the direction in which it left.",
    },
    emission_angle_degrees: {
      type: "float",
      range: "0.1,90,0.1,degrees",
      setter: "set_emission_angle",
      getter: "get_emission_angle",
      doc: "The angle from the axis to the edge of the cone.",
    },
    emission_angle_filter_attenuation_db: {
      type: "float",
      range: "-80,0,0.1,suffix:dB",
      doc: "Added to the treble outside the cone. The mid band gets half of it, and the bass a quarter.",
    },
    direct_gain_db: {
      type: "float",
      range: GAIN_RANGE,
      group: { name: "Art Direction", prefix: "" },
      doc: "Added to its direct and bent sound.",
    },
    early_gain_db: { type: "float", range: GAIN_RANGE, doc: "Added to its echoes." },
    late_gain_db: { type: "float", range: GAIN_RANGE, doc: "Added to its tail." },
    decay_scale: {
      type: "float",
      range: DECAY_SCALE_RANGE,
      doc: "Stretches its tail, which starts at the same level.",
    },
    occlusion_strength: {
      type: "float",
      range: STRENGTH_RANGE,
      doc: "Multiplies the decibels that cover takes from its direct sound.",
    },
    occlusion_floor_db: {
      type: "float",
      range: FLOOR_RANGE,
      doc: "Cover takes its direct sound no lower than this. −80 sets no floor.",
    },
  },
  methods: {
    play: {
      parameters: [{ name: "from_position", type: "float", default: 0 }],
      doc: "Starts the stream at the next physics step, from a time in seconds.",
    },
    seek: { parameters: [{ name: "to_position", type: "float" }], doc: "Goes to a time in seconds, if it is playing." },
    stop: { doc: "Ends the stream. Echoes that are on their way ring out." },
    get_playback_position: { result: "float", doc: "The time in the stream at the source, in seconds." },
    has_stream_playback: { result: "bool", doc: "True while there is a playback." },
    get_stream_playback: { result: { object: "AudioStreamPlayback" }, doc: "The newest playback." },
  },
  overrides: { _get_configuration_warnings: { result: "PackedStringArray" } },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (player) => player.enteredTree(),
    [Node.NOTIFICATION_INTERNAL_PHYSICS_PROCESS]: (player) => player.stepped(),
    [Node.NOTIFICATION_EXIT_TREE]: (player) => player.pauseStarted(),
    [Node.NOTIFICATION_PAUSED]: (player) => {
      if (!player.can_process()) player.pauseStarted();
    },
    [Node.NOTIFICATION_UNPAUSED]: (player) => {
      player.stream_paused = false;
      player.reconsiderSounds();
    },
    [GodotObject.NOTIFICATION_PREDELETE]: (player) => player.release(),
  },
};
