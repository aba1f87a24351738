// EarshotConvolution: a bus effect that applies an impulse response. Its members and help are at the end.
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { AudioEffect, type AudioStream, GodotObject } from "../../bindings/generated/godot.ts";
import { refuse } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { extend } from "../../bindings/script-class.ts";
import { withinRange } from "../common/value-checks.ts";
import { liveLinks } from "../convolution/maintenance.ts";
import { MixerLink } from "../convolution/mixer-link.ts";
import { pathOf, readFile } from "../convolution/read-file.ts";
import { readStream } from "../convolution/read-stream.ts";
import { BadResponse, checked, type ImpulseResponse, MAX_SECONDS, NO_RESPONSE } from "../convolution/response.ts";

/** The defaults of AudioEffectReverb. */
const FIRST_LEVELS = { dry: 1, wet: 0.5 };
const LEVEL_LIMITS = "0,1000";
const LEVEL_SLIDER = "0,1,0.001,or_greater";

/** At most one of these. */
interface Origin {
  stream?: AudioStream;
  file?: string;
  samples?: ImpulseResponse;
}

type StoredSamples = { left?: unknown; right?: unknown; rate?: unknown };

export class EarshotConvolution extends extend(AudioEffect) {
  private origin: Origin = {};
  private seconds = 0;
  private levels = { ...FIRST_LEVELS };
  private madeLink?: MixerLink;

  get response(): AudioStream | null {
    return this.origin.stream ?? null;
  }
  set response(stream: AudioStream | null) {
    if (!stream) this.drop("stream");
    else this.adopt({ stream }, stream.get_path() || stream.get_name() || stream.get_class(), () => readStream(stream));
  }

  get response_file(): string {
    return this.origin.file ?? "";
  }
  set response_file(given: string) {
    const file = pathOf(given);
    if (!file) this.drop("file");
    else this.adopt({ file }, file, () => readFile(file));
  }

  get response_data(): StoredSamples {
    const { samples } = this.origin;
    return samples ? { left: samples.left, right: samples.right, rate: samples.rateHz } : {};
  }
  set response_data({ left, right, rate }: StoredSamples) {
    const floats = (stored: unknown) => (stored instanceof Float32Array ? stored : NO_RESPONSE.left);
    if (left === undefined) this.drop("samples");
    else this.set_response_samples(Number(rate), floats(left), floats(right));
  }

  get dry(): number {
    return this.levels.dry;
  }
  set dry(level: number) {
    this.setLevel("dry", level);
  }

  get wet(): number {
    return this.levels.wet;
  }
  set wet(level: number) {
    this.setLevel("wet", level);
  }

  set_response_samples(rateHz: number, left: Float32Array, right: Float32Array): boolean {
    const samples = { left, right, rateHz };
    return this.adopt({ samples }, "given to set_response_samples", () => checked(native, samples));
  }

  clear_response(): void {
    this.adopt({}, "", () => NO_RESPONSE);
  }

  get_response_length(): number {
    return this.seconds;
  }

  close(): void {
    if (this.madeLink) liveLinks.delete(this.madeLink);
  }

  /** Godot cannot be called about a resource that it is still making, so not in the constructor. */
  private link(): MixerLink {
    if (!this.madeLink) {
      this.madeLink = new MixerLink(native.convolutionOf(this));
      this.madeLink.setLevels(this.dry, this.wet);
      liveLinks.add(this.madeLink);
    }
    return this.madeLink;
  }

  private setLevel(name: "dry" | "wet", level: number): void {
    this.levels[name] = withinRange(level, LEVEL_LIMITS, FIRST_LEVELS[name], () => `EarshotConvolution.${name}`);
    this.link().setLevels(this.dry, this.wet);
  }

  /** Loading and duplicating set every property, and an empty one must not undo another. */
  private drop(kind: keyof Origin): void {
    if (this.origin[kind]) this.clear_response();
  }

  private adopt(origin: Origin, name: string, read: () => ImpulseResponse): boolean {
    let response: ImpulseResponse;
    try {
      response = read();
    } catch (error) {
      if (!(error instanceof BadResponse)) throw error;
      const kept = this.seconds > 0 ? " It keeps the one it had." : "";
      refuse(`EarshotConvolution cannot use the response ${name}: ${error.message}.${kept}`);
      return false;
    }
    this.link().setResponse(response);
    this.origin = origin;
    this.seconds = response.left.length / response.rateHz;
    this.emit_changed();
    return true;
  }
}

export const convolutionDeclaration: ClassDeclaration<EarshotConvolution> = {
  name: "EarshotConvolution",
  doc: `A bus effect that makes audio sound as if it were played in a recorded room, by convolving it with an impulse response. It adds no latency. The response is mono or stereo, at any rate, and at most ${MAX_SECONDS} s long. It comes from \`response\`, \`response_file\` or \`set_response_samples\`, whichever was set last. One that cannot be used is refused with an error, and the one before stays. A change makes no click, and the old response's tail dies away naturally.`,
  properties: {
    response: {
      type: { object: "AudioStream" },
      doc: "The impulse response: a recording of how a room answers one click. It is read once, when you set it. Godot compresses a WAV on import unless Compress Mode is PCM, and always reduces it to 16 bits. `response_file` avoids both.",
    },
    response_file: {
      type: "String",
      hint: { kind: "file", text: "*.wav" },
      doc: 'A WAV file that is read as it is, floats included, in the place of `response`. For an export to hold the file, choose "Keep File (exported as is)" for it in the Import dock.',
    },
    response_data: {
      type: "Dictionary",
      reach: "stored",
      doc: "How the samples of `set_response_samples` are saved.",
    },
    dry: {
      type: "float",
      range: LEVEL_SLIDER,
      doc: "How much of the original sound is in the output, as a linear factor.",
    },
    wet: {
      type: "float",
      range: LEVEL_SLIDER,
      doc: "How much of the processed sound is in the output, as a linear factor. The response is not normalised, so a loud one needs a low value.",
    },
  },
  methods: {
    set_response_samples: {
      parameters: [
        { name: "rate", type: "float" },
        { name: "left", type: "PackedFloat32Array" },
        { name: "right", type: "PackedFloat32Array", default: NO_RESPONSE.right },
      ],
      result: "bool",
      doc: "Sets the response from samples, with `rate` in Hz. Without `right` it is mono. The samples are saved with the effect. Returns false if they are refused.",
    },
    clear_response: { doc: "Removes the response. Once the tail has died away, only `dry` is heard." },
    get_response_length: {
      result: "float",
      isConst: true,
      doc: "Returns the length of the response in seconds, or 0 if there is none.",
    },
  },
  notifications: { [GodotObject.NOTIFICATION_PREDELETE]: (effect) => effect.close() },
};
