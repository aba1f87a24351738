import { expect, test } from "vitest";
import { Arrival } from "../../../ts/godot/scene/level-loading.ts";

test("a level is waited for from its first node until it is ready, and an edit is not", () => {
  const level = { isReady: false, isBlank: true };
  const arrival = new Arrival(level);
  expect(arrival.isUnderWay()).toBe(true);
  level.isBlank = false;
  expect(arrival.isUnderWay()).toBe(true);
  level.isReady = true;
  expect(arrival.isUnderWay()).toBe(false);
  level.isReady = false;
  expect(arrival.isUnderWay()).toBe(false);
});

test("a level that takes long is waited for as long as is asked", () => {
  const arrival = new Arrival({ isReady: false, isBlank: true });
  let frames = 0;
  for (; arrival.isUnderWay(15) && frames < 100; frames++) arrival.endFrame();
  expect(frames).toBe(15);
  expect(arrival.isUnderWay()).toBe(true);
});
