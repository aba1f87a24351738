// Checks a stored bank, and links its rows, sounds and recordings.
import { suggestion } from "../shared/suggestion.ts";
import { type Bank, BankError, type Layer, type Recording, type SoundSet } from "./bank.ts";
import { describeIssues, placeOf } from "./bank-faults.ts";
import { type BankDocument, bankSchema, type LayerDocument, layerSchema, type RowDocument } from "./bank-schema.ts";

/** Returns the recording, or why there is none. */
export type Loader<Stream> = (path: string) => Recording<Stream> | string;

type Path = PropertyKey[];

interface LinkedSound<Stream> {
  set: SoundSet<Stream>;
  /** How many recordings a play may have. */
  maxLayers: number;
  depth: number;
}

/** Recordings in one play. Chosen by hand: each is decoded on the audio thread, and nesting multiplies them. */
const MAX_LAYERS = 64;
/** Sounds within sounds. Chosen by hand, to bound the recursion. */
const MAX_NESTING = 16;
const PLAIN_LAYER = layerSchema.parse({});

class Linker<Stream> {
  private readonly linked = new Map<string, LinkedSound<Stream>>();
  private readonly ancestors: string[] = [];

  constructor(
    private readonly document: BankDocument,
    private readonly load: Loader<Stream>,
  ) {}

  link(): Bank<Stream> {
    const { rows, sounds, music } = this.document;
    const bank = {
      rows: rows.map((row, index) => {
        this.checkOpenness(row, ["rows", index, "when", "openness"]);
        return { ...row, sound: row.sound === undefined ? undefined : this.sound(row.sound, ["rows", index]).set };
      }),
      music: music.map((track, index) => {
        if (music.findIndex(({ name }) => name === track.name) < index)
          this.fail(["music", index], "an earlier track has that name.");
        const layers = track.layers.map(({ stream, ...layer }, at) => ({
          ...layer,
          recording: this.recording(stream, ["music", index, "layers", at]),
        }));
        return { ...track, layers };
      }),
    };
    for (const name of Object.keys(sounds)) this.sound(name, []);
    return bank;
  }

  private fail(path: Path, fault: string): never {
    throw new BankError(`${placeOf(this.document, path)}: ${fault}`);
  }

  private checkOpenness({ when: { openness } }: RowDocument, path: Path): void {
    if (openness === undefined) return;
    const isShare = (value: unknown) => typeof value === "number" && value >= 0 && value <= 1;
    if (!Array.isArray(openness) || openness.length !== 2 || !openness.every(isShare) || openness[0] > openness[1])
      this.fail(path, "it must be a range within 0 to 1, such as [0.5, 1].");
  }

  private recording(file: string, path: Path): Recording<Stream> {
    const recording = this.load(file);
    return typeof recording === "string" ? this.fail(path, recording) : recording;
  }

  /** `path` leads from the row that asked, so that a fault deep in a sound still names it. */
  private sound(name: string, path: Path): LinkedSound<Stream> {
    const known = this.linked.get(name);
    if (known) return known;
    const { sounds } = this.document;
    const names = Object.keys(sounds);
    if (!Object.hasOwn(sounds, name))
      this.fail(
        path,
        `there is no sound "${name}". ${names.length > 0 ? suggestion(name, names) : "The bank has none."}`,
      );
    if (this.ancestors.includes(name))
      this.fail(path, `a sound contains itself: ${[...this.ancestors, name].join(" → ")}.`);
    const here = [...path, "sounds", name];
    const tooDeep = () => this.fail(here, `sounds are nested over ${MAX_NESTING} deep.`);
    if (this.ancestors.push(name) > MAX_NESTING) tooDeep();
    const { recordings, versions, ...nudges } = sounds[name];
    const all = [
      ...recordings.map((stream, index) => [this.layer({ ...PLAIN_LAYER, stream }, [...here, "recordings", index])]),
      ...versions.map(({ layers }, index) =>
        layers.map((layer, at) => this.layer(layer, [...here, "versions", index, "layers", at])),
      ),
    ];
    this.ancestors.pop();
    if (all.length === 0) this.fail(here, "it has neither recordings nor versions.");
    const largest = (values: number[]) => values.reduce((a, b) => Math.max(a, b));
    const maxLayers = largest(all.map((version) => version.reduce((sum, { count }) => sum + count, 0)));
    const depth = 1 + largest(all.flat().map((part) => part.depth));
    if (maxLayers > MAX_LAYERS) this.fail(here, `a version has over ${MAX_LAYERS} recordings at once.`);
    if (depth > MAX_NESTING) tooDeep();
    const set = { ...nudges, versions: all.map((version) => version.map(({ layer }) => layer)), last: -1 };
    this.linked.set(name, { set, maxLayers, depth });
    return { set, maxLayers, depth };
  }

  private layer({ stream, sound, ...rest }: LayerDocument, path: Path) {
    if ((stream === undefined) === (sound === undefined)) this.fail(path, "it needs either a stream or a sound.");
    const nested = sound === undefined ? undefined : this.sound(sound, path);
    const layer: Layer<Stream> = { ...rest, content: nested?.set ?? this.recording(stream ?? "", path) };
    return { layer, count: nested?.maxLayers ?? 1, depth: nested?.depth ?? 0 };
  }
}

/** Throws a BankError for anything that is not a whole, good bank. */
export function readBank<Stream>(stored: unknown, load: Loader<Stream>): Bank<Stream> {
  const checked = bankSchema.safeParse(stored, { jitless: true });
  if (!checked.success) throw new BankError(describeIssues(stored, checked.error.issues));
  return new Linker(checked.data, load).link();
}
