// Reads a scenario's `measured` key, the figures of a real room. It may hold anything, so only what can be compared is
// kept.
import type { JSONPath } from "jsonc-parser";
import { z } from "zod";
import { ROOM_FIGURES, type RoomFigure } from "../metrics/room-figures.ts";
import type { CheckOf } from "./check-schema.ts";
import type { JsonDocument } from "./document.ts";
import { expectName } from "./expect-name.ts";
import type { MeasuredPair } from "./scenario.ts";
import type { ScenarioFile } from "./schema.ts";

const valuesIn = (bandsHz: number[]) => z.array(z.number().nullable()).length(bandsHz.length);

export function readMeasured({ measured = {}, sources, receivers, bands_hz }: ScenarioFile): MeasuredPair[] {
  if (!bands_hz) return [];
  const perBand = valuesIn(bands_hz).optional().catch(undefined);
  const entry = z.object(Object.fromEntries(ROOM_FIGURES.map((figure) => [figure, perBand])));
  return Object.keys(sources).flatMap((source) =>
    Object.keys(receivers).flatMap((receiver) => {
      const { data: figures } = entry.safeParse(measured[`${source} ${receiver}`]);
      return figures && Object.values(figures).some(Boolean) ? { source, receiver, figures } : [];
    }),
  );
}

/** A check must not pass for want of a figure that was misspelt. `level_dB` is known, and not compared. */
export function validateMeasured(
  document: JsonDocument,
  file: ScenarioFile,
  check: CheckOf<"measured">,
  path: JSONPath,
): void {
  const { measured = {}, sources, receivers, bands_hz: bandsHz } = file;
  if (!bandsHz || Object.keys(measured).length === 0)
    document.fail(path, 'there is nothing to compare. Give bands_hz, and in measured a key "SOURCE RECEIVER".');
  const pairs = Object.keys(sources).flatMap((source) => Object.keys(receivers).map((name) => `${source} ${name}`));
  for (const [pair, figures] of Object.entries(measured)) {
    expectName(document, ["measured", pair], pair, "source and receiver", pairs);
    for (const [figure, values] of Object.entries(figures ?? {})) {
      expectName(document, ["measured", pair, figure], figure, "figure", [...ROOM_FIGURES, "level_dB"]);
      if (!valuesIn(bandsHz).safeParse(values).success)
        document.fail(
          ["measured", pair, figure],
          `expected a number or null for each of the ${bandsHz.length} bands_hz.`,
        );
    }
  }
  for (const pair of check.double_slope)
    expectName(document, [...path, "double_slope"], pair, "measured pair", Object.keys(measured));
  const [fromHz, toHz] = check.between_hz;
  const isBounded = (value: number | null, band: number) =>
    value !== null && bandsHz[band] >= fromHz && bandsHz[band] <= toHz;
  for (const figure of Object.keys({ ...check.within, ...check.capture_within }) as RoomFigure[]) {
    if (!readMeasured(file).some(({ figures }) => figures[figure]?.some(isBounded)))
      document.fail(path, `it bounds ${figure}, which no pair has from ${fromHz} to ${toHz} Hz.`);
  }
}
