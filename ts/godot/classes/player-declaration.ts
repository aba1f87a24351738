// The members and help of EarshotPlayer3D.
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { GodotObject, Node } from "../../bindings/generated/godot.ts";
import { DECAY_SCALE_RANGE, FLOOR_RANGE, GAIN_RANGE, STRENGTH_RANGE } from "../../shared/settings-table.ts";
import { WORLD_KINDS } from "../../shared/sound-kinds.ts";
import { gameBusNames } from "../mixer/private-buses.ts";
import { ATTENUATION_MODELS } from "../playback/source-parameters.ts";
import type { EarshotPlayer3D } from "./player.ts";

export const playerDeclaration: ClassDeclaration<EarshotPlayer3D> = {
  name: "EarshotPlayer3D",
  doc: "Plays a stream with the reflections, reverb and occlusion of the level. It has the members of `AudioStreamPlayer3D`, except that the simulation replaces the distance filter, `doppler_tracking` and area reverb. Its reflections and reverb go on after the stream ends or the node is freed.",
  enums: { AttenuationModel: ATTENUATION_MODELS },
  enumDocs: { AttenuationModel: "As in `AudioStreamPlayer3D`." },
  signals: { finished: { doc: "Emitted when the stream has ended. Its reflections and reverb may still be heard." } },
  properties: {
    stream: { type: { object: "AudioStream" }, doc: "The stream to play. It is mixed down to mono." },
    attenuation_model: {
      type: "int",
      enumName: "AttenuationModel",
      choices: ["Inverse", "Inverse Square", "Logarithmic", "Disabled"],
      doc: "How the sound gets quieter with distance, together with its reflections and reverb. Inverse is how real sound behaves.",
    },
    volume_db: {
      type: "float",
      range: "-80,80,suffix:dB",
      doc: "The volume at a distance of `unit_size`, with no walls nearby.",
    },
    volume_linear: { type: "float", reach: "script", doc: "`volume_db` as a linear factor, where 1 is 0 dB." },
    unit_size: {
      type: "float",
      range: "0.1,100,0.01,or_greater",
      doc: "The distance at which it is heard at `volume_db`.",
    },
    max_db: {
      type: "float",
      range: "-24,6,suffix:dB",
      doc: "The highest level that it can reach, counting the direct sound, reflections and reverb together.",
    },
    pitch_scale: { type: "float", range: "0.01,4,0.01,or_greater", doc: "Scales pitch and tempo." },
    playing: { type: "bool", getter: "is_playing", reach: "editor", doc: "True while the stream plays." },
    autoplay: { type: "bool", getter: "is_autoplay_enabled", doc: "Plays on entering the tree." },
    stream_paused: {
      type: "bool",
      reach: "script",
      doc: "Pauses the stream. Its reflections and reverb die away naturally.",
    },
    max_distance: {
      type: "float",
      range: "0,4096,0.01,or_greater,suffix:m",
      doc: "The sound fades to silence at this distance. 0 means no limit.",
    },
    max_polyphony: { type: "int", doc: "How many plays may overlap. One more stops the oldest." },
    panning_strength: {
      type: "float",
      range: "0,3,0.01,or_greater",
      doc: "Has no effect: sound comes from its true direction. It is here so that scenes and scripts carry over.",
    },
    bus: { type: "StringName", choices: gameBusNames, doc: "The audio bus that the sound and its reverb play on." },
    area_mask: {
      type: "int",
      hint: { kind: "physics layers" },
      doc: "While the player is inside an `Area3D` on these layers that overrides the audio bus, it plays on that area's bus.",
    },
    source_radius: {
      type: "float",
      range: "0.01,10,0.01,or_greater,suffix:m",
      doc: "The size of the source, in metres. A larger source is muffled more gradually as it goes behind an obstacle. It gets no louder once the listener is within this distance.",
    },
    doppler_strength: {
      type: "float",
      range: STRENGTH_RANGE,
      doc: "Scales the Doppler effect: the change in pitch as the source approaches or leaves. 0 turns it off.",
    },
    kind: {
      type: "String",
      choices: WORLD_KINDS,
      doc: "Its category in the voice budget, from the next play on. While it has no voice, it keeps playing but is not heard.",
    },
    ignores_time_scale: { type: "bool", doc: "If on, it keeps its normal speed in slow motion." },
    ignores_volume: { type: "bool", doc: "If on, `Earshot.sound_volume` does not affect it." },
    emission_angle_enabled: {
      type: "bool",
      getter: "is_emission_angle_enabled",
      group: { name: "Emission Angle", prefix: "emission_angle_" },
      doc: "Makes it directional, facing along its −z axis. Each reflection is filtered by the direction in which its sound left the source.",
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
      doc: "How much quieter the treble is outside the cone. The mid band gets half as many decibels, and the bass a quarter.",
    },
    direct_gain_db: {
      type: "float",
      range: GAIN_RANGE,
      group: { name: "Art Direction", prefix: "" },
      doc: "Makes its direct sound louder or quieter, including what passes through walls or diffracts round them.",
    },
    early_gain_db: { type: "float", range: GAIN_RANGE, doc: "Makes its early reflections louder or quieter." },
    late_gain_db: { type: "float", range: GAIN_RANGE, doc: "Makes its late reverb louder or quieter." },
    decay_scale: {
      type: "float",
      range: DECAY_SCALE_RANGE,
      doc: "Multiplies how long its late reverb lasts. The reverb starts at the same level.",
    },
    occlusion_strength: {
      type: "float",
      range: STRENGTH_RANGE,
      doc: "Scales how much obstacles muffle its direct sound. The loss in decibels is multiplied by this, so 0 turns occlusion off.",
    },
    occlusion_floor_db: {
      type: "float",
      range: FLOOR_RANGE,
      doc: "Obstacles never lower its direct sound by more than this. At −80 there is no limit.",
    },
  },
  methods: {
    play: {
      parameters: [{ name: "from_position", type: "float", default: 0 }],
      doc: "Starts the stream at the next physics step, from a time in seconds.",
    },
    seek: { parameters: [{ name: "to_position", type: "float" }], doc: "Goes to a time in seconds, if it is playing." },
    stop: { doc: "Stops the stream. Its reflections and reverb die away naturally." },
    get_playback_position: {
      result: "float",
      doc: "Returns the position in the stream, in seconds. The listener hears that part later, by the time that sound takes to travel.",
    },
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
      player.refreshFlags();
    },
    [GodotObject.NOTIFICATION_PREDELETE]: (player) => player.release(),
  },
};
