// Tells whether taking Godot's audio lock now would hold the frame.

import { AudioServer } from "../../bindings/generated/godot.ts";
import { type Mix, native } from "../../bindings/native.ts";

/** An estimate: a bus costs as much to mix as this many voices. More puts off work sooner. */
const VOICES_PER_BUS = 8;
/**
 * Voices times the seconds that the driver asks for at once. Such a mix takes about a millisecond. More holds a frame
 * for longer at the lock, and less puts off more work.
 */
const QUICK_VOICE_SECONDS = 0.19;

let periodSeconds = 0;

export function isMixerBusy(mix: Mix, voices: number): boolean {
  if (native.isMixing(mix) > 0)
    return voices > 0 && !(periodSeconds > 0 && (voices + VOICES_PER_BUS) * periodSeconds <= QUICK_VOICE_SECONDS);
  // Asking takes the lock too.
  if (periodSeconds <= 0) periodSeconds = AudioServer.get_time_since_last_mix() + AudioServer.get_time_to_next_mix();
  return false;
}
