import { beforeAll, describe, test } from "vitest";
import { MEASURED_ROOMS, measuredRoom } from "../../../analysis/scenario/measured-rooms.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { hasData } from "../support.ts";
import { expectWithinBounds } from "./bounds.ts";

describe.skipIf(!hasData)("against measurements", () => {
  beforeAll(buildAddon);

  test.for(MEASURED_ROOMS)("%s: the reference and the capture are within their bounds", (name) =>
    expectWithinBounds(measuredRoom(name)),
  );
});
