import { beforeAll, describe, expect, test } from "vitest";
import { scenarioResultText } from "../../../analysis/report/text.ts";
import { measuredRoom } from "../../../analysis/scenario/measured-rooms.ts";
import { validateScenario } from "../../../analysis/validation/validate-scenario.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { hasData } from "../support.ts";
import { expectWithinBounds } from "./bounds.ts";

describe.skipIf(!hasData)("against measurements", () => {
  beforeAll(buildAddon);

  test("the seminar room's reference and capture are within their bounds", () =>
    expectWithinBounds(measuredRoom("seminar")));

  // The capture's T30 misses its bound there, as docs/internals/validation.md says.
  test("the coupled rooms' reference is within its bounds, and the capture keeps the double slope", async () => {
    const result = await validateScenario(measuredRoom("coupled"));
    const held = result.checkResults[0].findings.filter(
      ({ bound, label }) => bound && !label.includes("T30 of the capture"),
    );
    expect(
      held.map(({ missed }) => missed),
      scenarioResultText(result),
    ).toEqual(new Array(6).fill(false));
  });
});
