// Records the demo's scripted walk, in a scratch copy of the prepared project.

import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Movie, type MovieOptions, recordMovie } from "../../analysis/capture/movie.ts";
import { inScratchFolder } from "../../support/folders.ts";
import { demoDir } from "../demo/prepare.ts";

export interface TourOptions extends Pick<MovieOptions, "picture" | "onOutput"> {
  framesPerSecond: number;
  only?: string;
}

/** A script that has failed never quits. */
const LONGEST_TOUR_SECONDS = 360;
const SLOWEST_SECONDS_PER_FRAME = { drawn: 5, blank: 0.25 };
/** The name picks the user:// folder, so the volumes that a player saved are neither read nor changed. */
const OVERRIDES = '[application]\nconfig/name="Earshot tour"\n';

export function recordTour({ only, ...options }: TourOptions): Promise<Movie> {
  return inScratchFolder("tour", (project) => {
    cpSync(demoDir, project, { recursive: true });
    writeFileSync(join(project, "override.cfg"), OVERRIDES);
    const frames = LONGEST_TOUR_SECONDS * options.framesPerSecond;
    const args = ["--quit-after", `${frames}`, "--", "tour", ...(only ? [`--only=${only}`] : [])];
    const timeoutSeconds = frames * SLOWEST_SECONDS_PER_FRAME[options.picture ? "drawn" : "blank"];
    return recordMovie({ project, args, timeoutSeconds, keepsFailure: true, ...options });
  });
}
