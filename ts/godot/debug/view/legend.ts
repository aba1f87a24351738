// The key to EarshotDebug3D's colours, in which each layer can be switched.
import {
  type CheckBox,
  Control,
  type Node,
  type PanelContainer,
  RichTextLabel,
  TextServer,
  VBoxContainer,
} from "../../../bindings/generated/godot.ts";
import { colour } from "../canvas-values.ts";
import { colourOfMaterial, INK, LEFT_OUT_COLOUR, PATH_COLOURS } from "../palette.ts";
import { added, card, checkBox } from "../widgets.ts";
import { LAYER_NAMES, LAYERS, type Layer, type Switches } from "./layers.ts";

const MARGIN_PIXELS = 8;
const MAX_MATERIALS = 18;
const TEXT_STATES = ["font_color", "font_hover_color", "font_pressed_color", "font_hover_pressed_color"];

function keyText(parent: Node, name: string): RichTextLabel {
  const text = added(parent, RichTextLabel.make(), name);
  text.set_use_bbcode(true);
  text.set_fit_content(true);
  text.set_autowrap_mode(TextServer.AUTOWRAP_OFF);
  text.add_theme_constant_override("line_separation", 2);
  text.add_theme_constant_override("text_highlight_h_padding", 0);
  text.add_theme_constant_override("text_highlight_v_padding", -2);
  return text;
}

export class Legend {
  private readonly frame: PanelContainer;
  private readonly boxes: [Layer, CheckBox][];
  private readonly materials: RichTextLabel;
  private readonly note: RichTextLabel;
  private shown = "";

  constructor(
    parent: Node,
    private readonly switches: Switches,
  ) {
    this.frame = added(parent, card(), "Legend");
    const column = added(this.frame, VBoxContainer.make());
    column.add_theme_constant_override("separation", 1);
    this.boxes = LAYER_NAMES.map((layer) => {
      const { caption, doc, colour: ink = INK.text } = LAYERS[layer];
      const button = checkBox(caption, (isOn) => Object.assign(switches, { [`show_${layer}`]: isOn }));
      button.set_tooltip_text(doc.replaceAll("`", ""));
      for (const state of TEXT_STATES) button.add_theme_color_override(state, colour(ink));
      added(column, button, `show_${layer}`);
      if (layer === "direct")
        keyText(column, "Through").set_text(`       [color=${PATH_COLOURS.through}]or through a wall[/color]`);
      return [layer, button];
    });
    this.materials = keyText(column, "Materials");
    this.note = keyText(column, "Note");
    this.frame.set_h_grow_direction(Control.GROW_DIRECTION_BEGIN);
  }

  follow(isShown: boolean, materials: string[], note: string): void {
    const states = this.boxes.map(([layer]) => this.switches[`show_${layer}`]);
    const shown = [isShown, states, materials, note].join();
    if (shown === this.shown) return;
    this.shown = shown;
    this.frame.set_visible(isShown);
    for (const [index, [, button]] of this.boxes.entries()) button.set_pressed_no_signal(states[index]);
    const lines = materials
      .slice(0, MAX_MATERIALS)
      .map(
        (name) => `[bgcolor=${colourOfMaterial(name)}]${"\u00a0".repeat(5)}[/bgcolor]  ${name.replaceAll("[", "[lb]")}`,
      );
    if (materials.length > MAX_MATERIALS) lines.push(`and ${materials.length - MAX_MATERIALS} more`);
    this.materials.set_text(lines.join("\n"));
    this.materials.set_visible(lines.length > 0);
    this.note.set_text(`[color=${LEFT_OUT_COLOUR}]${note.replaceAll("[", "[lb]")}[/color]`);
    this.note.set_visible(note !== "");
    // With no size of its own, it is as large as what it holds.
    for (const [side, offset] of [-MARGIN_PIXELS, MARGIN_PIXELS, -MARGIN_PIXELS, MARGIN_PIXELS].entries())
      this.frame.set_anchor_and_offset(side, side % 2 ? 0 : 1, offset, true);
  }
}
