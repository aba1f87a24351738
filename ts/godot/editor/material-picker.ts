// A row in the inspector that sets `earshot_material`.

import type { ClassDeclaration } from "../../bindings/declaration.ts";
import {
  ClassDB,
  CollisionShape3D,
  Control,
  EditorInspectorPlugin,
  EditorInterface,
  type GodotObject,
  HBoxContainer,
  Label,
  Node,
  OptionButton,
} from "../../bindings/generated/godot.ts";
import { extend } from "../../bindings/script-class.ts";
import { PRESETS } from "../../shared/materials.ts";
import { materialDeclaration } from "../classes/material.ts";
import { EarshotRoom3D } from "../classes/room-and-portal.ts";
import { LEFT_OUT, MATERIAL_TAG } from "../scene/materials/material-reader.ts";
import { canBeGeometry } from "../scene/readers/read-colliders.ts";

const INHERITED = "(inherited)";
const CUSTOM = "(custom)";
const CHOICES = [INHERITED, LEFT_OUT, CUSTOM, ...Object.keys(PRESETS)];

function choiceOf(node: Node): string {
  if (!node.has_meta(MATERIAL_TAG)) return INHERITED;
  const tag = node.get_meta(MATERIAL_TAG);
  return typeof tag === "string" ? tag : CUSTOM;
}

function choose(node: Node, choice: string): void {
  const history = EditorInterface.get_editor_undo_redo();
  const before = node.has_meta(MATERIAL_TAG) ? node.get_meta(MATERIAL_TAG) : null;
  let tag: unknown = choice === INHERITED ? null : choice;
  if (choice === CUSTOM) {
    const material = ClassDB.instantiate(materialDeclaration.name) as GodotObject;
    if (typeof before === "string" && Object.hasOwn(PRESETS, before)) material.call("load_preset", before);
    tag = material;
  }
  history?.create_action("Set Earshot Material");
  // Null removes the metadata.
  history?.add_do_method(node, "set_meta", MATERIAL_TAG, tag);
  history?.add_undo_method(node, "set_meta", MATERIAL_TAG, before);
  history?.add_do_method(node, "notify_property_list_changed");
  history?.add_undo_method(node, "notify_property_list_changed");
  history?.commit_action();
}

export class EarshotMaterialPicker extends extend(EditorInspectorPlugin) {
  _can_handle(object: GodotObject): boolean {
    return Node.is(object) && (canBeGeometry(object) || CollisionShape3D.is(object) || object instanceof EarshotRoom3D);
  }

  _parse_begin(node: Node): void {
    const [row, label, picker] = [HBoxContainer.make(), Label.make(), OptionButton.make()];
    label.set_text("Earshot Material");
    picker.set_name("EarshotMaterialPicker");
    picker.set_tooltip_text("What it is made of, to sound. A custom material is edited under Metadata.");
    picker.set_fit_to_longest_item(false);
    for (const choice of CHOICES) picker.add_item(choice);
    picker.select(CHOICES.indexOf(choiceOf(node)));
    picker.connect("item_selected", (index: number) => choose(node, CHOICES[index]));
    for (const control of [label, picker]) {
      control.set_h_size_flags(Control.SIZE_EXPAND_FILL);
      row.add_child(control);
    }
    this.add_custom_control(row);
  }
}

const OBJECT = [{ name: "object", type: { object: "Object" } }];

export const materialPickerDeclaration: ClassDeclaration<EarshotMaterialPicker> = {
  name: "EarshotMaterialPicker",
  doc: "",
  isInternal: true,
  overrides: { _can_handle: { parameters: OBJECT, result: "bool" }, _parse_begin: { parameters: OBJECT } },
};
