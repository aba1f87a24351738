import { expect, test, vi } from "vitest";
import { nearest, rowOfStep } from "../../ts/events/footsteps.ts";
import { Rows } from "../../ts/events/rows.ts";
import { rowsOf } from "./fixture.ts";

const hit = (name: string, when: object = {}) => ({ event: "hit", name, when });
const rows = new Rows([
  rowsOf(
    hit("anything"),
    hit("stone", { surface: ["stone", "brick"] }),
    hit("rifle", { weapon: "rifle" }),
    hit("rifle on stone", { weapon: "rifle", surface: "stone" }),
    hit("rifle on stone outdoors", { weapon: "rifle", surface: "stone", openness: [0.5, 1] }),
    hit("robot", { body: "robot" }),
    { event: "damage", name: "cry" },
  ),
]);

test.for([
  [{}, 0, "anything"],
  [{ surface: "mud", mood: "grim" }, 0, "anything"],
  [{ surface: "brick" }, 0, "stone"],
  [{ surface: "brick", weapon: "rifle" }, 0, "rifle"],
  [{ surface: "stone", weapon: "rifle" }, 0.2, "rifle on stone"],
  [{ surface: "stone", weapon: "rifle" }, 0.8, "rifle on stone outdoors"],
  [{ surface: "stone", weapon: "rifle", openness: 1 }, 0, "rifle on stone outdoors"],
  [{ surface: "brick", weapon: "rifle", body: "robot" }, 0, "robot"],
] as const)("%j at openness %f is %s", ([given, openness, name]) => {
  expect(rows.find("hit", given, () => openness)?.name).toBe(name);
});

test("damage with no hit is only a cry, and an unknown event has no row", () => {
  expect(rows.find("damage", { body: "robot", weapon: "rifle" }, () => 0)?.name).toBe("cry");
  expect([rows.knows("hit"), rows.knows("hti"), rows.find("hti", {}, () => 0)]).toEqual([true, false, undefined]);
});

test("openness is measured only where it decides", () => {
  const openness = vi.fn(() => 1);
  rows.find("hit", { weapon: "rifle" }, openness);
  expect(openness).not.toHaveBeenCalled();
});

test("of equal rows the later bank's wins, and within a bank the first", () => {
  const both = new Rows([rowsOf(hit("old")), rowsOf(hit("new"), hit("second"))]);
  expect(both.find("hit", {}, () => 0)?.name).toBe("new");
});

const step = (name: string, when: object) => ({ event: "step", name, when });
const steps = new Rows([
  rowsOf(
    step("any", {}),
    step("wet wood", { surface: "wood", weather: "rain" }),
    step("crate", { object: "crate" }),
    step("spider", { body: "spider" }),
    step("horse on wood", { body: "horse", surface: "wood" }),
  ),
]);

test.for([
  ["spider", { object: "crate", surface: "wood" }, "spider", 0],
  ["horse", { object: "crate", surface: "wood" }, "horse on wood", 1],
  ["man", { object: "crate", surface: "wood" }, "crate", 1],
  ["man", { object: "barrel", surface: "wood" }, "wet wood", 1],
  ["man", { surface: "mud" }, "any", 1],
  ["man", undefined, "any", 1],
] as const)("a %s on %j steps as %s, with %i rays", ([body, ground, name, rays]) => {
  const findGround = vi.fn(() => ground);
  expect(rowOfStep(steps, "step", { body, weather: "rain" }, { findGround, openness: () => 0 })?.name).toBe(name);
  expect(findGround).toHaveBeenCalledTimes(rays);
});

test("only the nearest steps sound", () => {
  expect(nearest([9, 2, 7, 1, 5], 3, (metres) => metres)).toEqual([1, 2, 5]);
});
