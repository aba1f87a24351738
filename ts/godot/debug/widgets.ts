// The small controls that the panel and the legend are made of, and their look.
import {
  CheckBox,
  Control,
  Image,
  ImageTexture,
  Label,
  Node,
  OptionButton,
  PanelContainer,
  StyleBoxFlat,
  TextServer,
  Theme,
} from "../../bindings/generated/godot.ts";
import { colour, vector2 } from "./canvas-values.ts";
import { INK } from "./palette.ts";

export const FONT_PIXELS = 12;
const ACCENT = "#4f83cc";
const BUTTON_FILLS = {
  normal: "#2a303c",
  hover: "#39414f",
  pressed: "#20252e",
  hover_pressed: "#39414f",
  disabled: "#20252e",
};

export function box(fill: string, acrossPixels: number, downPixels: number): StyleBoxFlat {
  const style = StyleBoxFlat.make();
  style.set_bg_color(colour(fill));
  style.set_corner_radius_all(4);
  for (let side = 0; side < 4; side++) style.set_content_margin(side, side % 2 ? downPixels : acrossPixels);
  return style;
}

/** The default theme's are too large, and its empty box is lost on a dark ground. */
function boxIcon(fill: string, mark: string): ImageTexture {
  const image = Image.make();
  const square = `<rect x="1" y="1" width="12" height="12" rx="2" fill="${fill}" stroke="${INK.faint}"/>`;
  const tick = `<path d="M3.5 7.2 6 9.7l4.5-5.2" fill="none" stroke="${mark}" stroke-width="1.8"/>`;
  image.load_svg_from_string(`<svg xmlns="http://www.w3.org/2000/svg" width="14" height="14">${square}${tick}</svg>`);
  const texture = ImageTexture.make();
  texture.set_image(image);
  return texture;
}

/** Its own, since a game's theme is seldom made for so much in so little room. */
function compactTheme(): Theme {
  const theme = Theme.make();
  theme.set_default_font_size(FONT_PIXELS);
  theme.set_stylebox("panel", "PanelContainer", box(INK.card, 12, 9));
  theme.set_color("font_color", "Label", colour(INK.text));
  theme.set_constant("line_spacing", "Label", 0);
  theme.set_constant("separation", "VBoxContainer", 3);
  theme.set_constant("separation", "HBoxContainer", 8);
  theme.set_constant("h_separation", "GridContainer", 8);
  theme.set_constant("v_separation", "GridContainer", 2);
  theme.set_stylebox("background", "ProgressBar", box(BUTTON_FILLS.normal, 0, 0));
  theme.set_stylebox("fill", "ProgressBar", box(ACCENT, 0, 0));
  theme.set_stylebox("slider", "HSlider", box(BUTTON_FILLS.hover, 0, 2));
  theme.set_stylebox("separator", "HSeparator", box(INK.grid, 0, 0.5));
  theme.set_icon("checked", "CheckBox", boxIcon(ACCENT, "#ffffff"));
  theme.set_icon("unchecked", "CheckBox", boxIcon("none", "none"));
  for (const [state, fill] of Object.entries(BUTTON_FILLS)) {
    theme.set_stylebox(state, "OptionButton", box(fill, 6, 2));
    theme.set_stylebox(state, "CheckBox", box("#00000000", 0, 0));
  }
  return theme;
}

/** It takes input while the game is paused. */
export function card(): PanelContainer {
  const made = PanelContainer.make();
  made.set_theme(compactTheme());
  made.set_process_mode(Node.PROCESS_MODE_ALWAYS);
  made.set_auto_translate_mode(Node.AUTO_TRANSLATE_MODE_DISABLED);
  return made;
}

export function added<Child extends Node>(parent: Node, child: Child, name?: string): Child {
  if (name) child.set_name(name);
  parent.add_child(child);
  return child;
}

export function label(text = "", ink?: string): Label {
  const made = Label.make();
  made.set_text(text);
  if (ink) made.add_theme_color_override("font_color", colour(ink));
  return made;
}

/** Its text never widens what holds it. */
export function readout(minPixels: number): Label {
  const made = label();
  made.set_text_overrun_behavior(TextServer.OVERRUN_TRIM_ELLIPSIS);
  made.set_custom_minimum_size(vector2(minPixels, 0));
  return made;
}

export function stretched<Made extends Control>(control: Made): Made {
  control.set_h_size_flags(Control.SIZE_EXPAND_FILL);
  control.set_v_size_flags(Control.SIZE_SHRINK_CENTER);
  return control;
}

/** A control that kept the focus would take the space bar and the arrow keys from the game. */
export function unfocusable<Made extends Control>(control: Made): Made {
  control.set_focus_mode(Control.FOCUS_ACCESSIBILITY);
  return control;
}

export function checkBox(text: string, onToggled: (isOn: boolean) => void): CheckBox {
  const made = unfocusable(CheckBox.make());
  made.set_text(text);
  made.connect("toggled", onToggled);
  return made;
}

export function optionButton(items: readonly string[], onSelected: (index: number) => void): OptionButton {
  const made = stretched(unfocusable(OptionButton.make()));
  made.set_fit_to_longest_item(false);
  made.set_clip_text(true);
  for (const item of items) made.add_item(item);
  made.connect("item_selected", onSelected);
  return made;
}
