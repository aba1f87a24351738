// Diffraction round Godot's own shapes, judged by what is played.
import { beforeAll, describe, expect, test } from "vitest";
import { type Band, bandEnergies, ENGINE_BAND_NAMES, ENGINE_BANDS } from "../../../analysis/metrics/bands.ts";
import { ARTEFACT_STEP_SECONDS, artefactLevelsDb, EDGE_SECONDS } from "../../../analysis/metrics/tone.ts";
import type { Audio } from "../../../analysis/signal/audio.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { powerDb, type Recording, recordScript, SILENCE_DB } from "../godot.ts";

beforeAll(buildAddon);

const FORMS = ["primitive", "hull", "csg", "trimesh"];
const PLACES = ["in the middle of its shadow", "halfway out of its shadow", "just outside its shadow"];
const TONE_HZ = 1000;
/** The bound of the check `artefacts`, and of the renderer's own tests. */
const CLICK_DB = -60;

const levelsDb = (audio: Audio, bands: readonly Band[]) => bandEnergies(audio, bands).map((it) => energyToDb(sum(it)));

describe("standing still", () => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("scene/diffraction", { userArgs: ["shapes"] });
    expect(movie.complaints, movie.log).toEqual([]);
  });

  describe.for(["pillar", "boulder"])("a %s as a primitive, a hull, CSG and a trimesh", (shape) => {
    test.for(PLACES)("gives direct sounds within 2 dB of each other %s", (place) => {
      const takes = FORMS.map((form) => movie.take(`${shape}/${form}/${PLACES.indexOf(place)}`));
      const byForm = takes.map((take) => levelsDb(take, ENGINE_BANDS));
      for (const take of takes) expect(powerDb(take)).toBeGreaterThan(SILENCE_DB);
      for (const [band, name] of ENGINE_BAND_NAMES.entries()) {
        const levels = byForm.map((bands) => bands[band]);
        const label = `${name}: ${levels.map((db, form) => `${FORMS[form]} ${db.toFixed(1)}`).join(", ")}`;
        expect.soft(Math.max(...levels) - Math.min(...levels), label).toBeLessThanOrEqual(2);
      }
    });
  });

  test("a height map's rise of 2 m between ears 40 m apart takes 5 to 15 dB from noise", () => {
    // Over all of the noise, since flat ground's own reflection cancels much of the octave at 1 kHz.
    const [flatDb, risenDb] = ["rise of 0 m", "rise of 2 m"].map((label) => powerDb(movie.take(label)));
    expect(flatDb - risenDb).toBeGreaterThanOrEqual(5);
    expect(flatDb - risenDb).toBeLessThanOrEqual(15);
  });
});

describe("walking at 1.5 m/s", () => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("scene/diffraction", { userArgs: ["walks"], framesPerSecond: 60 });
    expect(movie.complaints, movie.log).toEqual([]);
  });

  test.for(["behind a pillar", "over a hill", "down stairs", "past a door"])("%s makes no click in a tone", (walk) => {
    const edge = Math.round((2 * EDGE_SECONDS) / ARTEFACT_STEP_SECONDS);
    // Silence gives NaN, which fails too.
    const levels = [...artefactLevelsDb(movie.take(walk), TONE_HZ).subarray(edge, -edge)];
    const worstDb = Math.max(...levels);
    const seconds = (edge + levels.indexOf(worstDb)) * ARTEFACT_STEP_SECONDS;
    console.info(`${walk}: ${worstDb.toFixed(1)} dB after ${seconds.toFixed(2)} s`);
    expect(levels.length).toBeGreaterThan(3 / ARTEFACT_STEP_SECONDS);
    expect(worstDb).toBeLessThan(CLICK_DB);
  });
});
