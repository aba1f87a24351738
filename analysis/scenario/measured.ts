// A scenario's `measured` may hold anything. What has the form that can be compared is picked out.
import { z } from "zod";
import { ROOM_FIGURES } from "../reference/echogram.ts";
import type { MeasuredPair } from "./scenario.ts";
import type { ScenarioFile } from "./schema.ts";

export function readMeasured({ measured = {}, sources, receivers, bands_hz }: ScenarioFile): MeasuredPair[] {
  if (!bands_hz) return [];
  const perBand = z.array(z.number().nullable()).length(bands_hz.length).optional().catch(undefined);
  const entry = z.object(Object.fromEntries(ROOM_FIGURES.map((figure) => [figure, perBand])));
  return Object.keys(sources).flatMap((source) =>
    Object.keys(receivers).flatMap((receiver) => {
      const { data: figures } = entry.safeParse(measured[`${source} ${receiver}`]);
      return figures && Object.values(figures).some(Boolean) ? { source, receiver, figures } : [];
    }),
  );
}
