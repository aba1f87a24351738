// EarshotMaterial: the resource that says what a surface does to sound.
import { distance, type Vector, vector } from "../../acoustics/math/vector.ts";
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { Resource } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { extend } from "../../bindings/script-class.ts";
import { OCTAVE_COUNT } from "../../shared/constants.ts";
import { type BandValues, bandsOfOctaves, DEFAULT_PRESET, PRESETS } from "../../shared/materials.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { runningRuntime } from "../runtime/runtime.ts";

const asVector = ([low, mid, high]: BandValues): Vector => vector(low, mid, high);
const FIRST = PRESETS[DEFAULT_PRESET];
/** A preset's bands are its octaves rounded to two places, and stay so when it is saved and loaded. */
const ROUNDING = 0.0051;
/** What a 32-bit float may lose. */
const SAME_VALUE = 1e-6;

/** Three bands and the octaves of one property. Whichever is set last holds, so that the two never disagree. */
interface Spectrum {
  bands: Vector;
  octaves: number[];
}

const spectrumOf = (bands: BandValues, octaves: readonly number[] = []): Spectrum => ({
  bands: asVector(bands),
  octaves: [...octaves],
});

function withBands(last: Spectrum, bands: Vector): Spectrum {
  return { bands, octaves: distance(last.bands, bands) < SAME_VALUE ? last.octaves : [] };
}

/** The inspector fills an array one value at a time, so any length is kept. */
function withOctaves({ bands }: Spectrum, values: Float32Array): Spectrum {
  const octaves = [...values];
  if (octaves.length !== OCTAVE_COUNT) return { bands, octaves };
  const kept = [bands.x, bands.y, bands.z];
  const [low, mid, high] = bandsOfOctaves(octaves).map((value, band) =>
    Math.abs(value - kept[band]) < ROUNDING ? kept[band] : value,
  );
  return { bands: vector(low, mid, high), octaves };
}

export class EarshotMaterial extends extend(Resource) {
  private values = {
    absorption: spectrumOf(FIRST.absorption),
    scattering: spectrumOf(FIRST.scattering),
    lossDb: asVector(FIRST.transmissionLossDb),
    thickness: FIRST.thicknessMetres,
  };

  get absorption(): Vector {
    return this.values.absorption.bands;
  }
  set absorption(absorption: Vector) {
    this.change({ absorption: withBands(this.values.absorption, absorption) });
  }

  get absorption_octaves(): Float32Array {
    return Float32Array.from(this.values.absorption.octaves);
  }
  set absorption_octaves(octaves: Float32Array) {
    this.change({ absorption: withOctaves(this.values.absorption, octaves) });
  }

  get scattering(): Vector {
    return this.values.scattering.bands;
  }
  set scattering(scattering: Vector) {
    this.change({ scattering: withBands(this.values.scattering, scattering) });
  }

  get scattering_octaves(): Float32Array {
    return Float32Array.from(this.values.scattering.octaves);
  }
  set scattering_octaves(octaves: Float32Array) {
    this.change({ scattering: withOctaves(this.values.scattering, octaves) });
  }

  get transmission_loss_db(): Vector {
    return this.values.lossDb;
  }
  set transmission_loss_db(lossDb: Vector) {
    this.change({ lossDb });
  }

  get thickness(): number {
    return this.values.thickness;
  }
  set thickness(thickness: number) {
    this.change({ thickness });
  }

  load_preset(name: string): boolean {
    if (!Object.hasOwn(PRESETS, name)) {
      warnOnce(`EarshotMaterial.load_preset: "${name}" is no preset. ${suggestion(name, Object.keys(PRESETS))}`);
      return false;
    }
    const preset = PRESETS[name];
    this.change({
      absorption: spectrumOf(preset.absorption, preset.absorptionOctaves),
      scattering: spectrumOf(preset.scattering, preset.scatteringOctaves),
      lossDb: asVector(preset.transmissionLossDb),
      thickness: preset.thicknessMetres,
    });
    return true;
  }

  private change(values: Partial<EarshotMaterial["values"]>): void {
    Object.assign(this.values, values);
    runningRuntime()?.level.materialEdited(this.get_instance_id());
    this.emit_changed();
  }
}

export const materialDeclaration: ClassDeclaration<EarshotMaterial> = {
  name: "EarshotMaterial",
  doc: "Says how a surface absorbs, scatters and blocks sound. Give it to a node, or to an ancestor, as the metadata `earshot_material`. Each Vector3 holds three bands: low (below 250 Hz), mid, and high (above 2500 Hz).",
  properties: {
    absorption: {
      type: "Vector3",
      range: "0,1,0.001",
      doc: "The share of the sound's energy that the surface does not reflect, including what passes through it. More absorption makes reverb shorter and quieter.",
    },
    scattering: {
      type: "Vector3",
      range: "0,1,0.001",
      doc: "The share of the reflected energy that leaves in all directions, and not as from a mirror. Rough or cluttered surfaces scatter more.",
    },
    transmission_loss_db: {
      type: "Vector3",
      range: "0,120,0.1,or_greater,suffix:dB",
      doc: "How many decibels a sound loses when it passes through a wall of this material that is `thickness` thick. The loss grows by 6 dB each time the thickness doubles.",
    },
    thickness: {
      type: "float",
      range: "0.001,2,0.001,or_greater,suffix:m",
      doc: "The thickness in metres for which `transmission_loss_db` is given. Geometry with no inside, such as a single quad, also counts as this thick.",
    },
    // After the Vector3 members, since a stored material is loaded in this order.
    absorption_octaves: {
      type: "PackedFloat32Array",
      doc: "Optional: the absorption in the seven octaves from 125 to 8000 Hz, which the late reverb uses. Setting it also sets `absorption`, and changing `absorption` empties it. While it is empty, the three bands are spread over the octaves.",
    },
    scattering_octaves: {
      type: "PackedFloat32Array",
      doc: "Optional: the scattering in the seven octaves from 125 to 8000 Hz. It goes with `scattering` as `absorption_octaves` does with `absorption`.",
    },
  },
  methods: {
    load_preset: {
      parameters: [{ name: "name", type: "String" }],
      result: "bool",
      doc: "Copies all values from a preset. For an unknown name, it warns and returns false.",
    },
  },
};
