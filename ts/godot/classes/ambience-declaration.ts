// The members and help of EarshotAmbience.
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { GodotObject, Node } from "../../bindings/generated/godot.ts";
import { gameBusNames } from "../mixer/private-buses.ts";
import type { EarshotAmbience } from "./ambience.ts";

export const ambienceDeclaration: ClassDeclaration<EarshotAmbience> = {
  name: "EarshotAmbience",
  doc: "Plays a stream, such as rain, wind or a city, that arrives from the whole sky. It reaches the listener through the level's own openings, windows and walls, so it needs no zones and has no position.",
  signals: {
    finished: { doc: "Emitted when a stream that does not loop has ended." },
    drop_landed: {
      parameters: [{ name: "position", type: "Vector3" }],
      doc: "Emitted when a raindrop is played, with its global position.",
    },
  },
  properties: {
    stream: {
      type: { object: "AudioStream" },
      doc: "The stream to play. It is mixed down to mono. A loop is played from eight different points in it at once, so that it surrounds the listener.",
    },
    volume_db: {
      type: "float",
      range: "-80,24,suffix:dB",
      doc: "The volume. At 0 dB under an open sky, it is as loud as an `AudioStreamPlayer`. Reflections from the ground add a little to that.",
    },
    volume_linear: { type: "float", reach: "script", doc: "`volume_db` as a linear factor, where 1 is 0 dB." },
    pitch_scale: { type: "float", range: "0.01,4,0.01,or_greater", doc: "Scales pitch and tempo." },
    playing: { type: "bool", getter: "is_playing", reach: "editor", doc: "True while it plays." },
    autoplay: { type: "bool", getter: "is_autoplay_enabled", doc: "Plays on entering the tree." },
    stream_paused: { type: "bool", reach: "script", doc: "Pauses the stream and the raindrops." },
    bus: { type: "StringName", choices: gameBusNames, doc: "The audio bus that it plays on." },
    drop_stream: {
      type: { object: "AudioStream" },
      group: { name: "Rain", prefix: "" },
      doc: "The sound of one raindrop, or an `AudioStreamRandomizer` of several. It is played on the windows and roofs near the listener that rain can reach.",
    },
    drops_per_second: {
      type: "float",
      range: "0,60,0.1",
      doc: "How many drops land each second when such surfaces surround the listener. A single window gets only its share of them.",
    },
    drop_volume_db: {
      type: "float",
      range: "-80,24,suffix:dB",
      doc: "The volume of a drop on a window 1 m away, added to `volume_db`. A drop on a heavier surface is quieter.",
    },
    drop_distance: {
      type: "float",
      range: "0,50,0.1,or_greater,suffix:m",
      doc: "The greatest distance from the listener at which drops land.",
    },
  },
  methods: {
    play: {
      parameters: [{ name: "from_position", type: "float", default: 0 }],
      doc: "Starts playing, from a time in seconds.",
    },
    stop: { doc: "Stops the stream and the raindrops." },
    get_stream_playback: {
      result: { object: "AudioStreamPlayback" },
      doc: "Returns the playback, for use with a generator or an interactive stream. Null while it is stopped.",
    },
  },
  notifications: {
    [Node.NOTIFICATION_ENTER_TREE]: (ambience) => ambience.enteredTree(),
    [Node.NOTIFICATION_INTERNAL_PHYSICS_PROCESS]: (ambience) => ambience.step(),
    [Node.NOTIFICATION_EXIT_TREE]: (ambience) => {
      ambience.stream_paused = true;
    },
    [Node.NOTIFICATION_PAUSED]: (ambience) => ambience.followPause(),
    [Node.NOTIFICATION_UNPAUSED]: (ambience) => ambience.followPause(),
    [GodotObject.NOTIFICATION_PREDELETE]: (ambience) => ambience.release(),
  },
};
