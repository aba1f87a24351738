import { expect, test } from "vitest";
import { Music } from "../../ts/events/music.ts";

/** Each tick moves every fade by a quarter. */
function player() {
  const levels = { a: 0, b: 0, c: 0 };
  const targets = { ...levels };
  type Name = keyof typeof levels;
  const music = new Music<Name>({
    fade(track, level) {
      targets[track] = level;
    },
    isSilent: (track) => levels[track] === 0,
  });
  const run = (ticks: number) =>
    Array.from({ length: ticks }, () => {
      for (const name of Object.keys(levels) as Name[]) levels[name] += 0.25 * Math.sign(targets[name] - levels[name]);
      music.update();
      return Object.entries(levels)
        .flatMap(([name, level]) => (level > 0 ? [`${name}${4 * level}`] : []))
        .join("+");
    });
  return { music, run };
}

test("the old track falls silent before the new one rises", () => {
  const { music, run } = player();
  music.request("a");
  run(4);
  music.request("b");
  expect(run(8)).toEqual(["a3", "a2", "a1", "", "b1", "b2", "b3", "b4"]);
  music.request(undefined);
  expect(run(5)).toEqual(["b3", "b2", "b1", "", ""]);
});

test("a swap that is reversed halfway turns the same fade round, and one that is overtaken is never heard", () => {
  const { music, run } = player();
  music.request("a");
  run(4);
  music.request("b");
  run(2);
  music.request("a");
  expect(run(3)).toEqual(["a3", "a4", "a4"]);
  music.request("b");
  run(2);
  music.request("c");
  expect(run(3)).toEqual(["a1", "", "c1"]);
});
