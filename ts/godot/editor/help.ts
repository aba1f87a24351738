// Gives the editor a help page for each class.

import { EditorInterface, GDScript } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { registered } from "../../bindings/script-class.ts";
import { helpOf } from "./help-page.ts";

export function addHelp(): void {
  for (const { declaration, base } of registered)
    if (!declaration.isInternal) native.addHelp(helpOf(declaration, base));
}

/** An editor that has no help cache yet forgets extensions' pages as it makes one. */
export function addHelpAgain(): void {
  // It does that on a thread, and this is the one harmless call that waits for it.
  const nothing = GDScript.make();
  nothing.set_source_code("extends Object");
  nothing.reload();
  EditorInterface.get_script_editor()?.clear_docs_from_script(nothing);
  addHelp();
}
