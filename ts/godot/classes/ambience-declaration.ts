import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { GodotObject, Node } from "../../bindings/generated/godot.ts";
import { gameBusNames } from "../mixer/private-buses.ts";
import type { EarshotAmbience } from "./ambience.ts";

export const ambienceDeclaration: ClassDeclaration<EarshotAmbience> = {
  name: "EarshotAmbience",
  doc: "Plays a stream, such as rain, wind or a city, as a field that arrives from the sky: through the level's own openings, panes and walls, with no zones. It has no place of its own.",
  signals: {
    finished: { doc: "A stream that does not loop has ended." },
    drop_landed: { parameters: [{ name: "position", type: "Vector3" }], doc: "A drop sounds at this global position." },
  },
  properties: {
    stream: {
      type: { object: "AudioStream" },
      doc: "What to play, in mono. A loop is played from eight places in it at once.",
    },
    volume_db: {
      type: "float",
      range: "-80,24,suffix:dB",
      doc: "Under a whole sky, it is as loud as an `AudioStreamPlayer`. The ground adds to that.",
    },
    volume_linear: { type: "float", reach: "script", doc: "`volume_db` as an amplitude." },
    pitch_scale: { type: "float", range: "0.01,4,0.01,or_greater", doc: "Scales pitch and tempo." },
    playing: { type: "bool", getter: "is_playing", reach: "editor", doc: "True while it plays." },
    autoplay: { type: "bool", getter: "is_autoplay_enabled", doc: "Plays on entering the tree." },
    stream_paused: { type: "bool", reach: "script", doc: "Holds the stream and the drops." },
    bus: { type: "StringName", choices: gameBusNames, doc: "The bus that carries it." },
    drop_stream: {
      type: { object: "AudioStream" },
      group: { name: "Rain", prefix: "" },
      doc: "One drop, or a randomizer of several. It sounds on the panes and roofs near the listener that rain can reach.",
    },
    drops_per_second: {
      type: "float",
      range: "0,60,0.1",
      doc: "Where such surfaces are all round. One window gets its share.",
    },
    drop_volume_db: {
      type: "float",
      range: "-80,24,suffix:dB",
      doc: "Added to `volume_db`, for a drop on a window 1 m away. A heavier surface is quieter.",
    },
    drop_distance: {
      type: "float",
      range: "0,50,0.1,or_greater,suffix:m",
      doc: "No drop lands further from the listener.",
    },
  },
  methods: {
    play: {
      parameters: [{ name: "from_position", type: "float", default: 0 }],
      doc: "Starts it, from a time in seconds.",
    },
    stop: { doc: "Ends it." },
    get_stream_playback: {
      result: { object: "AudioStreamPlayback" },
      doc: "For a generator or an interactive stream. Null while it is stopped.",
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
