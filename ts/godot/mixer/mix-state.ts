// What the game has set for the whole mix, and the bus controls that follow from it. It exists before anything plays.
import type { Submix } from "../playback/playback-flags.ts";

export const mixState = { volumeGroups: { sound: 1, music: 1 }, isUnderwater: false };

export interface BusControls {
  gain: number;
  isPaused: boolean;
  lowPassHz: number;
}

export function busControlsOf(
  submix: Submix,
  isTreePaused: boolean,
  isSuspended: boolean,
  underwaterHz: number,
): BusControls {
  return {
    gain: submix.volumeGroup ? mixState.volumeGroups[submix.volumeGroup] : 1,
    isPaused: isSuspended || (isTreePaused && !submix.ignoresPause),
    lowPassHz: mixState.isUnderwater && !submix.isOutsideWorld ? underwaterHz : 0,
  };
}
