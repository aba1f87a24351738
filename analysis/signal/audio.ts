// Multichannel audio in memory, and simple operations on it.

export interface Audio {
  rateHz: number;
  /** Of equal length; full scale is 1. */
  channels: Float32Array[];
}

export function frameCount(audio: Audio): number {
  return audio.channels[0]?.length ?? 0;
}

export function sliceAudio(audio: Audio, fromFrame: number, toFrame?: number): Audio {
  return { ...audio, channels: audio.channels.map((channel) => channel.subarray(Math.max(0, fromFrame), toFrame)) };
}

export function scaleAudio(audio: Audio, gain: number): Audio {
  return { ...audio, channels: audio.channels.map((channel) => channel.map((sample) => sample * gain)) };
}

export function peakAmplitude(audio: Audio): number {
  let peak = 0;
  for (const channel of audio.channels) for (const sample of channel) peak = Math.max(peak, Math.abs(sample));
  return peak;
}

/** Energy per frame, summed over channels: a mix-down would cancel what is out of phase. */
export function frameEnergy(channels: readonly ArrayLike<number>[]): Float64Array {
  const energy = new Float64Array(channels[0]?.length ?? 0);
  for (const channel of channels) for (let i = 0; i < energy.length; i++) energy[i] += channel[i] * channel[i];
  return energy;
}

/** As long as `audio`. */
export function subtractAudio(audio: Audio, other: Audio): Audio {
  const channels = audio.channels.map((channel, c) => channel.map((sample, i) => sample - (other.channels[c][i] ?? 0)));
  return { ...audio, channels };
}
