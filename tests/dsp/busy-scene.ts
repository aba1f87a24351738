// Every kernel at work. Run as a program, it writes the scene's left channel to standard output.
import { fileURLToPath } from "node:url";
import { seededRandom } from "../../analysis/signal/random.ts";
import { native, Rig, type TableSpec, ticking, turnedLeft } from "./fixture.ts";
import { passing } from "./passing.ts";

export function renderBusyScene(): Float32Array {
  const rig = new Rig({ mode: "headphones", protection: true });
  const random = seededRandom(1);
  const tableAt = (seconds: number): TableSpec => ({
    taps: [1, 20, 80].map((speed, i) => ({ ...passing(speed, 3, 0.5)(seconds), gain: [1, 0.7, 0.4], ownHrir: i < 2 })),
    late: { directionalShare: 0.5, slopes: [{ energy: 0.3, decaySeconds: [2, 1 + seconds, 0.3] }] },
  });
  const noise = Float32Array.from({ length: rig.rateHz }, () => random() - 0.5);
  const tick = ticking(rig.play(noise, tableAt(0)), tableAt);
  return rig.render(1.5, (seconds) => {
    tick(seconds);
    rig.listen({ axes: turnedLeft(2 * seconds) });
  }).channels[0];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(JSON.stringify({ instructionSet: native.instructionSet(), samples: Array.from(renderBusyScene()) }));
}
