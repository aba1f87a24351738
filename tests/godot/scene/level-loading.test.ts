import { expect, test } from "vitest";
import { LevelLoading } from "../../../ts/godot/scene/level-loading.ts";

test("a level is waited for from its first node until it is ready, and an edit is not", () => {
  const level = { isReady: false, isBlank: true };
  const loading = new LevelLoading(level);
  expect(loading.isUnderWay()).toBe(true);
  level.isBlank = false;
  expect(loading.isUnderWay()).toBe(true);
  level.isReady = true;
  expect(loading.isUnderWay()).toBe(false);
  level.isReady = false;
  expect(loading.isUnderWay()).toBe(false);
});

test("a level that takes long is waited for as long as is asked", () => {
  const loading = new LevelLoading({ isReady: false, isBlank: true });
  let frames = 0;
  for (; loading.isUnderWay(15) && frames < 100; frames++) loading.endFrame();
  expect(frames).toBe(15);
  expect(loading.isUnderWay()).toBe(true);
});
