// The types of a bank that has been checked, with its recordings loaded.
import type { LayerDocument, RowDocument, SoundDocument, TrackDocument } from "./bank-schema.ts";

export interface Recording<Stream> {
  stream: Stream;
  seconds: number;
}

export interface Layer<Stream> extends Omit<LayerDocument, "stream" | "sound"> {
  content: Recording<Stream> | SoundSet<Stream>;
}

export interface SoundSet<Stream> extends Pick<SoundDocument, "pitch_nudge" | "volume_nudge_db"> {
  versions: Layer<Stream>[][];
  /** The version that played last, or −1. */
  last: number;
}

export interface Row<Stream> extends Omit<RowDocument, "sound"> {
  sound?: SoundSet<Stream>;
}

export interface Track<Stream> extends Omit<TrackDocument, "layers"> {
  layers: (Omit<TrackDocument["layers"][number], "stream"> & { recording: Recording<Stream> })[];
}

export interface Bank<Stream> {
  rows: Row<Stream>[];
  music: Track<Stream>[];
}

/** Its message names the place and the cure. */
export class BankError extends Error {}
