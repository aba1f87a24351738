// What the game has set for the whole mix, which it may do before anything plays.
import type { Lane } from "../playback/playback-flags.ts";

export const mixing = { dials: { sound: 1, music: 1 }, isUnderwater: false };

export interface Treatment {
  gain: number;
  isPaused: boolean;
  lowPassHz: number;
}

export function treatmentOf(lane: Lane, isTreePaused: boolean, isSuspended: boolean, underwaterHz: number): Treatment {
  return {
    gain: lane.dial ? mixing.dials[lane.dial] : 1,
    isPaused: isSuspended || (isTreePaused && !lane.ignoresPause),
    lowPassHz: mixing.isUnderwater && !lane.isOutsideWorld ? underwaterHz : 0,
  };
}
