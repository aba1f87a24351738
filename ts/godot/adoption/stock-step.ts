// A stock player tells the mixer of its bus, volume and panning only in its physics step. That step is taken here
// instead, with some properties overridden for its length alone, so the game never sees a value that it did not set.
import { amplitudeOfDb } from "../../acoustics/math/bands.ts";
import { dot, vector } from "../../acoustics/math/vector.ts";
import { AudioServer, AudioStreamPlayer3D, GodotObject, Node } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { Callable } from "../../bindings/values.ts";
import { isInTree } from "../common/nodes.ts";
import { redirectByArea } from "./redirect-area.ts";
import { relayOf } from "./relay-player.ts";

type Override = [property: string, value: unknown];

/**
 * A player is sent to its inlet at this level, and the inlet undoes it, which loses no precision in floats. Godot plays
 * on Master whatever is sent to a bus that is gone, and at this level that cannot be heard.
 */
const SEND_DB = -240;

/** Without a gain, Godot skips the player's distance filter. */
const UNFILTERED: Override[] = [
  ["attenuation_filter_db", -Infinity],
  ["doppler_tracking", AudioStreamPlayer3D.DOPPLER_TRACKING_DISABLED],
];
/** Out of range, Godot searches its playbacks least. A player right at the listener is in any range. */
const MUTED: Override[] = [...UNFILTERED, ["max_distance", 2 ** -60], ["max_db", -Infinity]];
const SENT: Override[] = [
  ...UNFILTERED,
  ["max_db", SEND_DB],
  ["attenuation_model", AudioStreamPlayer3D.ATTENUATION_DISABLED],
  ["max_distance", 0],
  ["panning_strength", 0],
];

/** Godot's speakers in degrees: front left and right, centre, rear, side. */
const STOCK_SPEAKERS = [-45, 45, 0, -135, 135, -90, 90];
/**
 * By speaker mode: the gain that a player with no panning has on each front speaker. Godot gives more to speakers with
 * fewer neighbours.
 */
const FRONT_GAINS = [2, 3, 5, 7].map((count) => {
  const directions = STOCK_SPEAKERS.slice(0, count).map((degrees) =>
    vector(Math.sin((degrees * Math.PI) / 180), 0, Math.cos((degrees * Math.PI) / 180)),
  );
  const gains = directions.map((one) => 1 / directions.reduce((sum, other) => sum + 1 + dot(one, other), 0));
  return gains[0] / Math.hypot(...gains);
});

/** The gain that restores the stream's own level, after `SEND_DB` and Godot's panning. */
export function inletGain(): number {
  return 1 / (FRONT_GAINS[AudioServer.get_speaker_mode()] * amplitudeOfDb(SEND_DB));
}

/** Runs `step` with the game's handlers of `finished` set aside. Returns whether that was emitted. */
function withoutHandlers(node: Node, step: () => void): boolean {
  const handlers = node.get_signal_connection_list("finished") as { callable: Callable; flags: number }[];
  // Connecting such a one again would lose its count.
  const areMovable = handlers.every(({ flags }) => !(flags & GodotObject.CONNECT_REFERENCE_COUNTED));
  let isEmitted = false;
  const note = () => {
    isEmitted = true;
  };
  const moved = areMovable ? handlers : [];
  for (const { callable } of moved) node.disconnect("finished", callable);
  if (moved.length > 0) node.connect("finished", note);
  step();
  if (moved.length > 0) node.disconnect("finished", note);
  for (const { callable, flags } of moved) node.connect("finished", callable, flags);
  return isEmitted;
}

function stepWith(node: AudioStreamPlayer3D, overrides: Override[], afterwards: () => void): void {
  const saved = overrides.map(([name]) => node.get(name));
  const differing = overrides.map((_, index) => index).filter((index) => saved[index] !== overrides[index][1]);
  for (const index of differing) node.set(overrides[index][0], overrides[index][1]);
  // An older playback may be found to have ended. The game hears of that once it has its own values back.
  const hasFinished = withoutHandlers(node, () => node.notification(Node.NOTIFICATION_INTERNAL_PHYSICS_PROCESS));
  afterwards();
  if (!native.isAlive(node)) return;
  for (const index of differing) {
    const [name, value] = overrides[index];
    if (node.get(name) === value) node.set(name, saved[index]);
  }
  if (hasFinished) node.emit_signal("finished");
}

/** Its playbacks run on unheard. Only in a physics step. */
export function stepMuted(node: AudioStreamPlayer3D): void {
  // A play that starts out of range is not given its pitch.
  stepWith(node, MUTED, () => native.isAlive(node) && node.set_pitch_scale(node.get_pitch_scale()));
}

/** The mixer must not run between the two steps, or it would play a block on the player's own bus. */
function stepByRelay(node: AudioStreamPlayer3D, overrides: Override[], busName: string): void {
  AudioServer.lock();
  let isLocked = true;
  const unlock = () => {
    if (isLocked) AudioServer.unlock();
    isLocked = false;
  };
  try {
    stepWith(node, overrides, () => {
      if (isInTree(node) && node.has_stream_playback())
        stepWith(relayOf(node), [...SENT, ["area_mask", 0], ["bus", busName]], () => {});
      unlock();
    });
  } finally {
    unlock();
  }
}

/** Sends its playbacks to an inlet. Only in a physics step. */
export function stepInto(node: AudioStreamPlayer3D, busName: string): void {
  const overrides: Override[] = node.get_volume_db() < SEND_DB ? [...SENT, ["volume_db", 0]] : SENT;
  // A bus that does not exist yet reads as Master too, and its name could not be put back.
  const isNameInDoubt = node.get_bus() === "Master";
  const redirect = isNameInDoubt ? redirectByArea(node, busName) : undefined;
  if (redirect) stepWith(node, [...overrides, ["area_mask", redirect.mask]], redirect.end);
  else if (isNameInDoubt) stepByRelay(node, [...overrides, ["area_mask", 0]], busName);
  else stepWith(node, [...overrides, ["area_mask", 0], ["bus", busName]], () => {});
}
