import { Control, Label, type Node, PanelContainer, StyleBoxFlat } from "godot";
import { add, color, make } from "../nodes.ts";

export const TEXT_COLORS = { text: "#fff6e8", faint: "#d8d2e4", earshot: "#5ff0d0", stock: "#ffab5e" };

export function addLabel(parent: Node, text: string, size: number, hex = TEXT_COLORS.text): Label {
  const label = add(parent, new Label(), { text });
  label.add_theme_font_size_override("font_size", size);
  label.add_theme_color_override("font_color", color(hex));
  return label;
}

export function rounded(hex: string, margin: number): StyleBoxFlat {
  const style = make(new StyleBoxFlat(), { bg_color: color(hex) });
  style.set_corner_radius_all(10);
  style.set_content_margin_all(margin);
  return style;
}

export function addCard(parent: Node, margin = 10, hex = "#171427c0"): PanelContainer {
  const card = add(parent, new PanelContainer(), { mouse_filter: Control.MOUSE_FILTER_IGNORE });
  card.add_theme_stylebox_override("panel", rounded(hex, margin));
  return card;
}

/** Keeps a control at a place on the screen, given in shares of its size, whatever size the control takes. */
export function pin<Pinned extends Control>(control: Pinned, across: number, down: number): Pinned {
  const growth = (share: number) =>
    share < 0.25
      ? Control.GROW_DIRECTION_END
      : share > 0.75
        ? Control.GROW_DIRECTION_BEGIN
        : Control.GROW_DIRECTION_BOTH;
  make<Control>(control, {
    grow_horizontal: growth(across),
    grow_vertical: growth(down),
    anchor_right: across,
    anchor_left: across,
    anchor_bottom: down,
    anchor_top: down,
    offset_left: 0,
    offset_right: 0,
    offset_top: 0,
    offset_bottom: 0,
  });
  return control;
}
