import { expect, test } from "vitest";
import { runScript } from "../godot.ts";

test("NaN, infinity or a fraction in the place of an integer is named, and play goes on", async () => {
  const { complaints, reports, log } = await runScript("runtime/whole_numbers");
  const expected = [
    /Earshot\.voice_pool must be a whole number, and not NaN.*Nothing is changed\./,
    /Earshot\.menu_pool must be a whole number, and not Infinity\./,
    /Earshot\.probe_bounces must be a whole number, and not 2\.5\. Using 2\./,
    /EarshotPlayer3D\.max_polyphony must be a whole number, and not NaN\./,
    /Earshot\.stop: id must be a whole number, and not -Infinity\./,
    /max_triangles must be a whole number, and not NaN\. Using \d+\./,
    /tick_hz must be a whole number, and not 10\.25\. Using 10\./,
    /taps must be a whole number, and not NaN, infinite or too large\. Using -1\./,
    /hrirs must be a whole number, and not Infinity\. Using -1\./,
    /humidity_percent is 115\d+, .*Using 100\./,
    /protection must be a bool, not \[115\d+\]\. Using true\./,
  ];
  expect(complaints, log).toEqual(expect.arrayContaining(expected.map((pattern) => expect.stringMatching(pattern))));
  expect(complaints, log).toHaveLength(expected.length);
  expect(reports).toEqual({ kept: [20, 2, 3, 10, -1], playing: 1 });
});

test.for([
  ["stock", /no sources.* Turn on earshot\/adopt_players,/],
  ["", /no sources.*AudioStreamPlayer3D.* and turn on earshot\/adopt_players/],
  ["adoption", /no sources(?!.*adopt_players).*AudioStreamPlayer3D.*earshot_excite_room/],
  ["adoption stock opted-out", /no sources(?!.*adopt_players).*earshot_adopt/],
  ["adoption stock", /no geometry.*turn on earshot\/geometry\/visual_meshes/],
  ["adoption stock meshes", /no geometry(?!.*visual_meshes)/],
] as const)("an empty game with '%s' gets advice that it has not already followed", async ([has, advice]) => {
  const { complaints, log } = await runScript("runtime/empty_game", {
    userArgs: has.split(" "),
    args: ["--fixed-fps", "20"],
  });
  expect(complaints, log).toEqual([expect.stringMatching(advice)]);
});
