// Turns stock 3D players into EarshotPlayer3D nodes.

import {
  AudioStreamPlayer3D,
  ClassDB,
  GodotObject,
  Node,
  PackedScene,
  PropertyUsageFlags,
  Script,
  VariantType,
} from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { Callable } from "../../bindings/values.ts";
import type { EarshotPlayer3D } from "../classes/player.ts";
import { playerDeclaration } from "../classes/player-declaration.ts";
import { loadIfThere } from "../common/files.ts";

const STOCK = AudioStreamPlayer3D.className;

export function nodesOf(root: Node): Node[] {
  return [root, ...root.find_children("*", "", true, false)];
}

function storedProperties(object: GodotObject): Record<string, unknown>[] {
  return object
    .get_property_list()
    .filter(({ usage }) => (usage as number) & PropertyUsageFlags.PROPERTY_USAGE_STORAGE);
}

/** The exported variables of the scene that hold the node. */
function referencesTo(node: Node, root: Node): { holder: Node; name: string; type: string }[] {
  return nodesOf(root)
    .filter((holder) => holder.get_script())
    .flatMap((holder) =>
      storedProperties(holder)
        .filter(({ name, type }) => {
          const value = type === VariantType.TYPE_OBJECT ? holder.get(name as string) : null;
          return Node.is(value) && value.get_instance_id() === node.get_instance_id();
        })
        .map(({ name, hint_string: type }) => ({ holder, name: name as string, type: type as string })),
    );
}

function inheritedPaths(root: Node): string[] {
  const path = root.get_scene_file_path();
  const scene = path ? loadIfThere(path) : null;
  const paths: string[] = [];
  let base = PackedScene.is(scene) ? scene.get_state()?.get_base_scene_state() : null;
  for (; base; base = base.get_base_scene_state()) {
    for (let node = 0; node < base.get_node_count(); node++) paths.push(base.get_node_path(node).replace(/^\.\//, ""));
  }
  return paths;
}

/** Why it cannot be converted, if it cannot. */
export function obstacleTo(player: AudioStreamPlayer3D, root: Node): string | undefined {
  const isRoot = player.get_instance_id() === root.get_instance_id();
  if (!isRoot && (player.get_scene_file_path() || player.get_owner()?.get_instance_id() !== root.get_instance_id()))
    return `it comes from ${player.get_scene_file_path() || player.get_owner()?.get_scene_file_path()}. Convert it there.`;
  if (inheritedPaths(root).includes(root.get_path_to(player))) return "it is inherited. Convert it in the base scene.";
  const script = player.get_script();
  if (Script.is(script) && script.get_instance_base_type() === STOCK)
    return `its script ${script.get_path()} extends ${STOCK}. Make that extend Node3D first, or let Earshot adopt it.`;
  const typed = referencesTo(player, root).find(({ type }) => type === STOCK);
  if (typed)
    return `${typed.holder.get_name()} holds it in "${typed.name}", whose type is ${STOCK}. Change that type first.`;
  for (const holder of nodesOf(root)) {
    const other = holder.get_script();
    const lines = Script.is(other) ? other.get_source_code().split("\n") : [];
    const line = lines.findIndex(
      (text) => text.includes(STOCK) && text.replaceAll(STOCK, "").includes(player.get_name()),
    );
    const usesDefaultName = player.get_name() === STOCK && lines.some((text) => text.split(STOCK).length > 2);
    if (Script.is(other) && (line >= 0 || usesDefaultName))
      return `${other.get_path()} takes it for an ${STOCK}. Change that type first.`;
  }
  const parameter = storedProperties(player).find(
    ({ name }) => (name as string).startsWith("parameters/") && player.get(name as string),
  );
  return parameter && `it sets ${parameter.name}, which EarshotPlayer3D lacks. Let Earshot adopt it instead.`;
}

export function copyOf(player: AudioStreamPlayer3D): EarshotPlayer3D {
  const copy = ClassDB.instantiate(playerDeclaration.name) as EarshotPlayer3D;
  copy.set_script(player.get_script());
  // Metadata and the script's variables are among them. Godot ignores those that the copy lacks.
  for (const { name } of storedProperties(player))
    if (name !== "script") copy.set(name as string, native.readOpaque(player, name as string));
  copy.set_unique_name_in_owner(player.is_unique_name_in_owner());
  return copy;
}

/** Puts `next` in the place of `node`, with its name, children, groups, signals and the references to it. */
export function swap(node: Node, next: Node, root: Node): void {
  const references = referencesTo(node, root);
  const name = node.get_name();
  for (const { name: signal } of node.get_signal_list()) {
    for (const { callable, flags } of node.get_signal_connection_list(signal as string)) {
      const isSaved = (flags as number) & GodotObject.CONNECT_PERSIST;
      if (!isSaved || !next.has_signal(signal as string)) continue;
      node.disconnect(signal as string, callable as Callable);
      next.connect(signal as string, callable as Callable, flags as number);
    }
  }
  node.replace_by(next, true);
  next.set_name(name);
  for (const { holder, name: property } of references)
    (holder.get_instance_id() === node.get_instance_id() ? next : holder).set(property, next);
}
