// Packs a measured set of HRIRs for extension/dsp/hrtf.cpp, as little-endian 32-bit floats:
//   version, rate in Hz, directions, frames of a response, frames of a decoder filter
//   per direction: x, y, z, the left ear's filter, the right ear's
//   per harmonic: its filter to the right ear
// A filter is the time of its first frame, in seconds after the middle of the head, and then its frames.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir, root } from "../paths.ts";
import { cachedFolder, progress } from "../process.ts";
import { ensureLibraries } from "../setup/libraries.ts";
import { designDecoder } from "./hrtf-decoder.ts";
import { equalise } from "./hrtf-responses.ts";
import { type MeasuredSet, readSofa } from "./hrtf-sofa.ts";
import { cut, samplesOf } from "./hrtf-spectra.ts";

const FORMAT_VERSION = 1;
/** Resampled to 48 kHz, these come to 64 and 96 taps. */
const RESPONSE_SECONDS = 0.00106;
const DECODER_SECONDS = 0.00172;
const DECODER_LEAD_SECONDS = 0.00048;

export function packHrtf(measured: MeasuredSet): Uint8Array {
  const set = equalise(measured);
  const [responseFrames, decoderFrames, leadFrames] = [RESPONSE_SECONDS, DECODER_SECONDS, DECODER_LEAD_SECONDS].map(
    (seconds) => Math.round(seconds * set.rateHz),
  );
  const responses = set.directions.flatMap((direction, i) => [
    ...direction,
    ...set.responses[i].flatMap((ear) => [
      ear.delaySeconds,
      ...cut(samplesOf(ear), 0, responseFrames, [0, responseFrames / 4]),
    ]),
  ]);
  const decoder = designDecoder(set).flatMap((filter) => [
    -leadFrames / set.rateHz,
    ...cut(samplesOf(filter), -leadFrames, decoderFrames, [leadFrames / 5, decoderFrames / 5]),
  ]);
  const header = [FORMAT_VERSION, set.rateHz, set.directions.length, responseFrames, decoderFrames];
  return new Uint8Array(Float32Array.from(header.concat(responses, decoder)).buffer);
}

/** The path of the packed KEMAR set, which is made again only when its recipe or its measurements change. */
export async function buildHrtf(): Promise<string> {
  const { kemarSofaFile } = await ensureLibraries();
  const recipe = ["hrtf", "hrtf-decoder", "hrtf-responses", "hrtf-sofa", "hrtf-spectra"];
  const hash = createHash("sha256").update(readFileSync(kemarSofaFile));
  for (const name of recipe) hash.update(readFileSync(join(root, "tools/build", `${name}.ts`)));
  const folder = await cachedFolder(join(cacheDir, "hrtf", hash.digest("hex").slice(0, 12)), async (staging) => {
    progress("Packing the KEMAR set");
    writeFileSync(join(staging, "kemar.hrtf"), packHrtf(await readSofa(kemarSofaFile)));
  });
  return join(folder, "kemar.hrtf");
}
