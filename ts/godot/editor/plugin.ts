// The editor's side of the addon. It needs no enabling.
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import {
  AcceptDialog,
  AudioStreamPlayer3D,
  EditorInterface,
  EditorPlugin,
  GodotObject,
  type Node,
  UndoRedo,
} from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { extend, registerClass, registered } from "../../bindings/script-class.ts";
import { copyOf, nodesOf, obstacleTo, swap } from "./convert.ts";
import { EarshotExportPlugin, exportPluginDeclaration } from "./export-plugin.ts";
import { addHelp, addHelpAgain } from "./help.ts";
import { EarshotMaterialPicker, materialPickerDeclaration } from "./material-picker.ts";

const COMMANDS = [
  { label: "Convert Selected Players to Earshot", key: "earshot/convert_selected", isAll: false },
  { label: "Convert All Players in Scene to Earshot", key: "earshot/convert_all", isAll: true },
];

function tell(text: string): void {
  const dialog = AcceptDialog.make();
  dialog.set_title("Earshot");
  dialog.set_text(text);
  dialog.connect("visibility_changed", () => dialog.is_visible() || dialog.queue_free());
  EditorInterface.popup_dialog_centered(dialog);
}

class EarshotEditorPlugin extends extend(EditorPlugin) {
  private helpers?: { picker: EarshotMaterialPicker; exportPlugin: EarshotExportPlugin };

  _enter_tree(): void {
    const picker = native.instantiate(materialPickerDeclaration.name) as EarshotMaterialPicker;
    const exportPlugin = native.instantiate(exportPluginDeclaration.name) as EarshotExportPlugin;
    this.helpers = { picker, exportPlugin };
    this.add_inspector_plugin(picker);
    this.add_export_plugin(exportPlugin);
    EditorInterface.get_resource_filesystem()?.connect(
      "filesystem_changed",
      addHelpAgain,
      GodotObject.CONNECT_ONE_SHOT,
    );
    for (const { label, key, isAll } of COMMANDS) {
      const run = () => this.convert_players(isAll);
      this.add_tool_menu_item(label, run);
      EditorInterface.get_command_palette()?.add_command(label, key, run);
    }
  }

  _exit_tree(): void {
    if (!this.helpers) return;
    this.remove_inspector_plugin(this.helpers.picker);
    this.remove_export_plugin(this.helpers.exportPlugin);
    this.helpers = undefined;
    for (const { label, key } of COMMANDS) {
      this.remove_tool_menu_item(label);
      EditorInterface.get_command_palette()?.remove_command(key);
    }
  }

  convert_players(isAll: boolean): void {
    const root = EditorInterface.get_edited_scene_root();
    const history = this.get_undo_redo();
    const nodes = isAll && root ? nodesOf(root) : (EditorInterface.get_selection()?.get_selected_nodes() ?? []);
    const players = nodes.filter(AudioStreamPlayer3D.is);
    if (!root || !history || players.length === 0) {
      tell(`There is no AudioStreamPlayer3D in the ${isAll ? "scene" : "selection"}.`);
      return;
    }
    const obstacles = players.map((player) => obstacleTo(player, root));
    const refusals = players.flatMap((player, index) =>
      obstacles[index] ? `${root.get_path_to(player)}: ${obstacles[index]}` : [],
    );
    if (refusals.length < players.length) {
      history.create_action("Convert Players to Earshot", UndoRedo.MERGE_DISABLE, root);
      for (const player of players.filter((_, index) => !obstacles[index])) {
        const copy = copyOf(player);
        history.add_do_method(this, "swap_nodes", player, copy);
        history.add_undo_method(this, "swap_nodes", copy, player);
        history.add_do_reference(copy);
        history.add_undo_reference(player);
      }
      history.commit_action();
    }
    if (refusals.length > 0)
      tell(
        `Converted ${players.length - refusals.length} of ${players.length}. These stay as they are:\n\n${refusals.join("\n")}`,
      );
  }

  swap_nodes(node: Node, next: Node): void {
    const selection = EditorInterface.get_selection();
    const wasSelected = selection?.get_selected_nodes().some((it) => it.get_instance_id() === node.get_instance_id());
    selection?.remove_node(node);
    swap(node, next, EditorInterface.get_edited_scene_root() ?? node);
    if (wasSelected) selection?.add_node(next);
  }
}

const NODE = { object: "Node" };
const pluginDeclaration: ClassDeclaration<EarshotEditorPlugin> = {
  name: "EarshotEditorPlugin",
  doc: "",
  isInternal: true,
  methods: {
    swap_nodes: {
      parameters: [
        { name: "node", type: NODE },
        { name: "next", type: NODE },
      ],
      doc: "",
    },
  },
  overrides: { _enter_tree: {}, _exit_tree: {} },
};

export function loadEditor(): void {
  addHelp();
  registerClass(EarshotMaterialPicker, materialPickerDeclaration);
  registerClass(EarshotExportPlugin, exportPluginDeclaration);
  registerClass(EarshotEditorPlugin, pluginDeclaration);
  native.addEditorPlugin(pluginDeclaration.name);
}

export function unloadEditor(): void {
  native.removeEditorPlugin(pluginDeclaration.name);
  for (const { declaration } of registered) if (declaration.isInternal) native.unregisterLastClass();
}
