import { newTable } from "../../ts/acoustics/tap-table.ts";
import { BLOCK_FRAMES, OCTAVE_COUNT } from "../../ts/shared/constants.ts";
import { EnvelopeNode, OutputMode, Tap, TapTable } from "../../ts/shared/layouts.ts";
import { check, decibels, expectEqual, expectWithin, native, RATE_HZ } from "./harness.ts";

const FACING_AHEAD = Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);

function tableOf(tapCount: number, envelope: number[] = []): Float64Array {
  const table = newTable(tapCount, 0, envelope);
  table[TapTable.volumeCeiling] = Infinity;
  return table;
}

function oneTap(delaySeconds: number, gain: number, direction: number[], ownHrir = 0): Float64Array {
  const table = tableOf(1);
  const tap = table.subarray(TapTable.taps);
  tap[Tap.delaySeconds] = delaySeconds;
  tap[Tap.ownHrir] = ownHrir;
  tap.set(direction, Tap.direction);
  tap.fill(gain, Tap.gain, Tap.gain + 3);
  return table;
}

/** The energy of each frame of a unit impulse's response, left and right, without the renderer's latency. */
function respond(table: Float64Array, mode: number, blocks: number): number[][] {
  const renderer = native.createRenderer(RATE_HZ, native.hrtf());
  native.openBus(renderer, 0);
  native.setListener(renderer, FACING_AHEAD, mode, 0);
  native.play(renderer, Float32Array.of(1), table, 0, 1, 1);
  const block = new Float32Array(2 * BLOCK_FRAMES);
  const ears: number[][] = [[], []];
  for (let done = 0; done < blocks; done++) {
    native.renderBlock(renderer);
    native.readOutput(renderer, 0, block, 0);
    for (let i = 0; i < block.length; i++) ears[i % 2].push(block[i] ** 2);
  }
  return ears.map((energies) => energies.slice(native.latencyFrames(renderer)));
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const peakOf = (values: number[]) => values.indexOf(Math.max(...values));

export function checkRenderer(): void {
  check("a tap comes on its frame, with its gain", () => {
    for (const ear of respond(oneTap(0.01, 0.5, [0, 0, -1]), OutputMode.omni, 4)) {
      expectEqual(peakOf(ear), 480);
      expectWithin(decibels(sum(ear)), decibels(0.5 ** 2 / 2), 0.5, "its level");
    }
  });

  for (const [ownHrir, way] of ["the ambisonic decoder", "its own HRIR"].entries()) {
    check(`a sound from the side is louder at that ear, through ${way}`, () => {
      const [[left, right], mirrored] = [1, -1].map((x) =>
        respond(oneTap(0.01, 1, [x, 0, 0], ownHrir), OutputMode.headphones, 4).map(sum),
      );
      expectWithin(decibels(right / left), 14, 6, "the difference between the ears");
      expectWithin(decibels(mirrored[0] / right), 0, 0.5, "the difference from its mirror image");
    });
  }

  check("a tail has the table's level and decay", () => {
    const [energy, decaySeconds] = [0.4, 0.8];
    const [scale, firstStep, steps] = [2, 2, 36];
    const kept = 10 ** ((-6 * EnvelopeNode.finestSeconds * 2 ** scale) / decaySeconds);
    const nodeAt = (octave: number, step: number) => [
      octave,
      scale,
      firstStep + step,
      energy * (1 - kept) * kept ** step,
      0,
      0,
      0,
    ];
    const nodes = Array.from({ length: OCTAVE_COUNT * steps }, (_, i) =>
      nodeAt(i % OCTAVE_COUNT, Math.floor(i / OCTAVE_COUNT)),
    );
    const table = tableOf(0, nodes.flat());
    table[TapTable.reverbGain] = 1;
    const [left] = respond(table, OutputMode.omni, 80);
    const leftAfterDb = (seconds: number) => decibels(sum(left.slice(seconds * RATE_HZ)));
    expectWithin(leftAfterDb(0), decibels(energy / 2), 1, "its level");
    expectWithin(leftAfterDb(0.1) - leftAfterDb(0.5), (60 * 0.4) / decaySeconds, 1, "its fall in 0.4 s");
  });

  check("a renderer that is dropped frees its sounds", () => {
    native.collectGarbage();
    expectEqual(native.liveClips(), 0);
  });

  check("denormal numbers are flushed while sound is rendered, and not after", () => {
    expectEqual([native.halveUnderFlush(2 ** -125), native.halveUnderFlush(2 ** -126)], [2 ** -126, 0]);
    expectEqual(Float32Array.of(2 ** -127)[0], 2 ** -127);
  });
}
