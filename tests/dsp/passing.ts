import type { Triple } from "./fixture.ts";

const SOUND_METRES_PER_SECOND = 343;

/** A source on a straight line that passes the listener; the delay is solved at emission time. */
export function passing(metresPerSecond: number, nearestMetres: number, nearestSeconds: number) {
  const offsetAt = (seconds: number) => metresPerSecond * (seconds - nearestSeconds);
  return (seconds: number) => {
    let delaySeconds = 0;
    for (let i = 0; i < 30; i++) {
      delaySeconds = Math.hypot(offsetAt(seconds - delaySeconds), nearestMetres) / SOUND_METRES_PER_SECOND;
    }
    const metres = delaySeconds * SOUND_METRES_PER_SECOND;
    const along = offsetAt(seconds - delaySeconds) / metres;
    const receding = (metresPerSecond * along) / SOUND_METRES_PER_SECOND;
    const direction: Triple = [along, 0, -nearestMetres / metres];
    return { delaySeconds, delayRate: receding / (1 + receding), direction, metres };
  };
}
