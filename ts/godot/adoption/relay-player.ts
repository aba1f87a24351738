// With no physics, no area can redirect a stock player. A hidden second player then holds the same playbacks, and its
// own step sends them elsewhere. It is a child of the first, so the tree pauses and frees both alike.

import { AudioStream, type AudioStreamPlayback, AudioStreamPlayer3D, Node } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { extend, registerClass } from "../../bindings/script-class.ts";
import { editChildren } from "../runtime/step-node.ts";

const CLASS_NAME = "EarshotSharedPlayback";
const RELAY_TAG = "_earshot_relay";
/** A player that lets go of a playback stops it. */
const UNLIMITED_POLYPHONY = 2 ** 30;
/** A play from a negative position is listed, but never started. */
const NOT_STARTED = -1;

/** What the stream gives out, during one call of `play`. */
let shared: AudioStreamPlayback | null = null;

class SharedPlayback extends extend(AudioStream) {
  _instantiate_playback(): AudioStreamPlayback | null {
    return shared;
  }

  _is_monophonic(): boolean {
    return false;
  }
}

let isRegistered = false;

function addRelay(node: Node): AudioStreamPlayer3D {
  if (!isRegistered) {
    registerClass(SharedPlayback, {
      name: CLASS_NAME,
      doc: "",
      isInternal: true,
      overrides: {
        _instantiate_playback: { result: { object: "AudioStreamPlayback" } },
        _is_monophonic: { result: "bool" },
      },
    });
    isRegistered = true;
  }
  const relay = AudioStreamPlayer3D.make();
  relay.set_meta(RELAY_TAG, true);
  relay.set_stream(native.instantiate(CLASS_NAME) as SharedPlayback);
  relay.set_max_polyphony(UNLIMITED_POLYPHONY);
  editChildren(node, () => node.add_child(relay, false, Node.INTERNAL_MODE_BACK));
  return relay;
}

/** For a player that has a playback. The relay holds that, and those that were the newest at earlier calls. */
export function relayOf(node: AudioStreamPlayer3D): AudioStreamPlayer3D {
  const found = node.get_children(true).find((child) => child.has_meta(RELAY_TAG));
  const relay = AudioStreamPlayer3D.is(found) ? found : addRelay(node);
  shared = node.get_stream_playback();
  const newest = relay.has_stream_playback() ? relay.get_stream_playback() : null;
  if (newest?.get_instance_id() !== shared?.get_instance_id()) relay.play(NOT_STARTED);
  shared = null;
  relay.set_physics_process_internal(false);
  relay.set_pitch_scale(node.get_pitch_scale());
  return relay;
}
