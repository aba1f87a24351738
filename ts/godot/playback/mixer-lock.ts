// Tells whether taking Godot's audio lock now would hold the frame.
import { type Mix, native } from "../bridge/native.ts";
import { AudioServer } from "../generated/godot.ts";

/** A bus costs as much to mix as this many voices. */
const VOICES_IN_A_BUS = 8;
/** Voices times the seconds that the driver asks for at once. Such a mix takes about a millisecond. */
const QUICK_VOICE_SECONDS = 0.19;
/** For this share of its period, the driver may be mixing the buses that come before the renderer. */
const LEAD_SHARE = 0.03;

export function isMixerBusy(mix: Mix, voices: number): boolean {
  const sinceSeconds = AudioServer.get_time_since_last_mix();
  const periodSeconds = sinceSeconds + AudioServer.get_time_to_next_mix();
  if (voices === 0 || (voices + VOICES_IN_A_BUS) * periodSeconds <= QUICK_VOICE_SECONDS) return false;
  return sinceSeconds < LEAD_SHARE * periodSeconds || native.isMixing(mix) > 0;
}
