// Reads an AudioStream at its own rate. Godot's resampler is a cubic, which dulls the treble and aliases.

import {
  AudioServer,
  type AudioStream,
  AudioStreamMP3,
  AudioStreamOggVorbis,
  type AudioStreamPlayback,
  AudioStreamWAV,
} from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { SampleKind } from "../../shared/layouts.ts";
import { BadResponse, checkShape, type ImpulseResponse, unpack } from "./response.ts";

/** Godot's resampler is this late, and reads this far ahead as it starts. */
const RESAMPLER_DELAY_FRAMES = 2;
const RESAMPLER_AHEAD_FRAMES = 128;
/** Its step is rounded down to 16 bits, and has to come out as exactly one sample. */
const STEP_MARGIN = 1 + 2 ** -18;

function readPcm(stream: AudioStreamWAV): ImpulseResponse {
  const sampleBytes = stream.get_format() === AudioStreamWAV.FORMAT_8_BITS ? 1 : 2;
  const [bytes, channels] = [stream.get_data(), stream.is_stereo() ? 2 : 1];
  const frames = Math.floor(bytes.length / (sampleBytes * channels));
  const rateHz = stream.get_mix_rate();
  return unpack(native, { bytes, channels, frames, rateHz, sampleBytes, kind: SampleKind.signedInteger });
}

function ownRateHz(stream: AudioStream, started: AudioStreamPlayback): number {
  if (AudioStreamWAV.is(stream)) return stream.get_mix_rate();
  if (AudioStreamOggVorbis.is(stream)) return stream.get_packet_sequence()?.get_sampling_rate() ?? 0;
  // An MP3 tells its rate only by how far it has got.
  if (AudioStreamMP3.is(stream)) return Math.round(RESAMPLER_AHEAD_FRAMES / started.get_playback_position());
  return AudioServer.get_mix_rate();
}

function withoutLoop(stream: AudioStream): AudioStream {
  if (!AudioStreamWAV.is(stream) || stream.get_loop_mode() === AudioStreamWAV.LOOP_DISABLED) return stream;
  const copy = stream.duplicate() as AudioStreamWAV;
  copy.set_loop_mode(AudioStreamWAV.LOOP_DISABLED);
  return copy;
}

function readByPlaying(stream: AudioStream): ImpulseResponse {
  const seconds = stream.get_length();
  const playback = seconds > 0 ? withoutLoop(stream).instantiate_playback() : null;
  if (!playback) throw new BadResponse("it is empty or has no fixed length. Give a WAV, Ogg Vorbis or MP3 stream");
  playback.start(0);
  const rateHz = ownRateHz(stream, playback);
  const wanted = Math.round(seconds * rateHz);
  checkShape({ channels: 2, frames: wanted, rateHz });
  const rateScale = (STEP_MARGIN * AudioServer.get_mix_rate()) / (rateHz * AudioServer.get_playback_speed_scale());
  const mixed = playback.mix_audio(rateScale, wanted + RESAMPLER_DELAY_FRAMES).subarray(2 * RESAMPLER_DELAY_FRAMES);
  playback.stop();
  const bytes = new Uint8Array(mixed.buffer, mixed.byteOffset, mixed.byteLength);
  const frames = mixed.length / 2;
  return unpack(native, { bytes, channels: 2, frames, rateHz, sampleBytes: 4, kind: SampleKind.floatingPoint });
}

export function readStream(stream: AudioStream): ImpulseResponse {
  const isPcm = AudioStreamWAV.is(stream) && stream.get_format() <= AudioStreamWAV.FORMAT_16_BITS;
  return isPcm ? readPcm(stream) : readByPlaying(stream);
}
