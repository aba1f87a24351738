import { describe, expect, test } from "vitest";
import { sphereDirections } from "../../../analysis/hrtf/directions.ts";
import { type Audio, peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { energyToDb, mean } from "../../../analysis/signal/series.ts";
import { expectWithin } from "../../within.ts";
import { AHEAD, LEFT, RATES_HZ, RIGHT, Rig, type Triple, turnedLeft } from "../fixture.ts";
import { amplitudeToDb, bandLevelsDb, energyDb, transformAt } from "../measure.ts";

const REVERB = { slopes: [{ energy: 1, decaySeconds: 1 }] };

function ear({ rateHz, channels }: Audio, index: number): Audio {
  return { rateHz, channels: [channels[index]] };
}

test("omni gives 0.7071 to both channels from any direction", () => {
  const rig = new Rig({ mode: "omni" });
  for (const direction of sphereDirections(8)) {
    const response = rig.shoot({ taps: [{ direction, ownHrir: true }] });
    expectWithin(transformAt(response, 1000).size, Math.SQRT1_2, 0.001);
    expect(response.channels[1]).toEqual(response.channels[0]);
  }
});

test("speakers pan at constant power, from 0.7071 each ahead to one alone at the side", () => {
  const rig = new Rig({ mode: "speakers" });
  const gainsAt = (direction: Triple) => {
    const response = rig.shoot({ taps: [{ direction }] });
    return [0, 1].map((channel) => transformAt(ear(response, channel), 1000).size);
  };
  for (const gain of gainsAt(AHEAD)) expectWithin(gain, Math.SQRT1_2, 0.001);
  expect(gainsAt(RIGHT)[0]).toBeLessThan(0.001);
  expect(gainsAt(LEFT)[1]).toBeLessThan(0.001);
  for (const direction of sphereDirections(20)) expectWithin(amplitudeToDb(Math.hypot(...gainsAt(direction))), 0, 0.12);
});

describe.each(RATES_HZ)("headphones at %i Hz", (rateHz) => {
  const rig = new Rig({ rateHz, mode: "headphones" });

  describe.each([
    ["its own HRIR", true],
    ["ambisonics", false],
  ])("through %s", (_, ownHrir) => {
    const shoot = (direction: Triple) => rig.shoot({ taps: [{ direction, ownHrir }] }, 0.06);

    test("a frontal tap is as loud as the stock player, and in the middle", () => {
      const response = shoot(AHEAD);
      const gains = Array.from({ length: 200 }, (_, i) => transformAt(response, 100 * (i + 1)).size / Math.SQRT1_2);
      expectWithin(energyToDb(mean(gains.map((gain) => gain ** 2))), 0, 2, "to 20 kHz");
      expectWithin(bandLevelsDb(response)[1], 0, 1, "mid");
      expectWithin(energyDb(response.channels[0]), energyDb(response.channels[1]), 0.01);
    });

    test("a tap from the side reaches the far ear later and weaker", () => {
      const response = shoot(RIGHT);
      const [left, right] = [0, 1].map((index) => transformAt(ear(response, index), 400).radians);
      const lagSeconds = ((right - left + 2 * Math.PI) % (2 * Math.PI)) / (2 * Math.PI * 400);
      // Three radii over the speed of sound, for a rigid sphere of 8.75 cm in the bass.
      expectWithin(1000 * lagSeconds, 0.765, 0.1, "ms");
      expect(bandLevelsDb(ear(response, 1))[2] - bandLevelsDb(ear(response, 0))[2]).toBeGreaterThan(10);
    });

    test("the pinna dulls what is behind", () => {
      const [front, back] = [AHEAD, [0, 0, 1] as Triple].map((direction) => energyDb(...shoot(direction).channels));
      expect(front - back).toBeGreaterThan(2);
    });

    test("a diffuse field is flat", () => {
      const responses = sphereDirections(60).map(shoot);
      for (const hz of [60, 250, 1000, 2000, 4000, 8000, 14000]) {
        const power = mean(responses.map((response) => 2 * transformAt(response, hz).size ** 2));
        expectWithin(energyToDb(power), 0, 1, `${hz} Hz`);
      }
    });
  });

  test("reflected against direct energy in the mid band is as in omni, ahead and to the side", () => {
    const reverbDb = bandLevelsDb(rig.shoot({ late: REVERB }, 2.5))[1];
    for (const direction of [AHEAD, RIGHT]) {
      expectWithin(reverbDb - bandLevelsDb(rig.shoot({ taps: [{ direction, ownHrir: true }] }))[1], 0, 2);
    }
  });
});

test.each([true, false])("turning the head is the same as turning the world (own HRIR: %s)", (ownHrir) => {
  const rig = new Rig({ mode: "headphones" });
  const inHead: Triple = [0.5, 0, -Math.sqrt(0.75)];
  const expected = rig.shoot({ taps: [{ direction: inHead, ownHrir }] }, 0.2);
  const rolled = [0, 0, 1, 1, 0, 0, 0, 1, 0];
  const upsideDown = [1, 0, 0, 0, -1, 0, 0, 0, -1];
  for (const axes of [turnedLeft(1), turnedLeft(Math.PI), rolled, upsideDown]) {
    rig.listen({ axes });
    const direction = [0, 1, 2].map((i) => axes[i] * inHead[0] + axes[6 + i] * inHead[2]) as Triple;
    const response = rig.shoot({ taps: [{ direction, ownHrir }] }, 0.2);
    expect(peakAmplitude(subtractAudio(response, expected))).toBeLessThan(1e-5);
  }
});

test("taps beyond a voice's own HRIRs are still heard", () => {
  const taps = Array.from({ length: 20 }, (_, i) => ({ delaySeconds: 0.02 * i, ownHrir: true }));
  expectWithin(bandLevelsDb(new Rig({ mode: "headphones" }).shoot({ taps }, 0.5))[1], energyToDb(20), 0.5);
});
