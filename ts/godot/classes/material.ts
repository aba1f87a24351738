// EarshotMaterial: the resource that says what a surface does to sound.
import { type Vector, vector } from "../../acoustics/math/vector.ts";
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { Resource } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { extend } from "../../bindings/script-class.ts";
import { type BandValues, DEFAULT_PRESET, PRESETS } from "../../shared/materials.ts";
import { suggestion } from "../../shared/suggestion.ts";
import { runningRuntime } from "../runtime/runtime.ts";

const asVector = ([low, mid, high]: BandValues): Vector => vector(low, mid, high);
const FIRST = PRESETS[DEFAULT_PRESET];

export class EarshotMaterial extends extend(Resource) {
  private values = {
    absorption: asVector(FIRST.absorption),
    scattering: asVector(FIRST.scattering),
    lossDb: asVector(FIRST.transmissionLossDb),
    thickness: FIRST.thicknessMetres,
  };

  get absorption(): Vector {
    return this.values.absorption;
  }
  set absorption(absorption: Vector) {
    this.change({ absorption });
  }

  get scattering(): Vector {
    return this.values.scattering;
  }
  set scattering(scattering: Vector) {
    this.change({ scattering });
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
    const { absorption, scattering, transmissionLossDb, thicknessMetres } = PRESETS[name];
    this.change({
      absorption: asVector(absorption),
      scattering: asVector(scattering),
      lossDb: asVector(transmissionLossDb),
      thickness: thicknessMetres,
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
  },
  methods: {
    load_preset: {
      parameters: [{ name: "name", type: "String" }],
      result: "bool",
      doc: "Copies all values from a preset. For an unknown name, it warns and returns false.",
    },
  },
};
