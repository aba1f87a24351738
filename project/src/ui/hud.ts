import {
  CanvasLayer,
  Control,
  EarshotPanel,
  HorizontalAlignment,
  type Label,
  type Node,
  VBoxContainer,
  Vector2,
} from "godot";
import type { Place } from "../areas/area.ts";
import { CONTROLS } from "../controls.ts";
import { add, color } from "../nodes.ts";
import { addCard, addLabel, pin, TEXT_COLORS } from "./widgets.ts";

interface Status {
  place?: Place;
  prompt: string;
  isStock: boolean;
  isSlow: boolean;
}

const keyOf = (action: keyof typeof CONTROLS) => CONTROLS[action].keys[0];

export class Hud {
  readonly layer: CanvasLayer;
  readonly panel: EarshotPanel;
  private readonly mode: Label;
  private readonly title: Label;
  private readonly hint: Label;
  private readonly prompt: Label;
  private shown = "";

  constructor(parent: Node) {
    this.layer = add(parent, new CanvasLayer());
    this.mode = addLabel(pin(addCard(this.layer), 0.5, 0.02), "", 20);
    pin(addLabel(this.layer, "·", 36), 0.5, 0.5);
    this.prompt = pin(addLabel(this.layer, "", 20), 0.5, 0.57);
    this.prompt.add_theme_constant_override("outline_size", 6);

    const lines = add(pin(addCard(this.layer), 0.5, 0.98), new VBoxContainer(), {
      mouse_filter: Control.MOUSE_FILTER_IGNORE,
    });
    this.title = addLabel(lines, "", 20, TEXT_COLORS.stock);
    this.hint = addLabel(lines, "", 16);
    const keys = `0–9 areas   ·   ${keyOf("paths")} paths   ·   ${keyOf("panel")} meters   ·   ${keyOf("pause")} menu and keys`;
    for (const label of [this.title, this.hint, addLabel(lines, keys, 13, TEXT_COLORS.faint)])
      label.horizontal_alignment = HorizontalAlignment.HORIZONTAL_ALIGNMENT_CENTER;

    this.panel = add(add(parent, new CanvasLayer(), { layer: 3 }), new EarshotPanel(), {
      visible: false,
      position: new Vector2(10, 10),
    });
  }

  show({ place, prompt, isStock, isSlow }: Status): void {
    const state = [place?.title, prompt, isStock, isSlow].join();
    if (state === this.shown) return;
    this.shown = state;
    this.mode.text = `${isStock ? "Stock Godot audio" : "Earshot"}${isSlow ? ", slowed" : ""}   ·   ${keyOf("flip")} flips`;
    this.mode.add_theme_color_override("font_color", color(isStock ? TEXT_COLORS.stock : TEXT_COLORS.earshot));
    this.prompt.text = prompt && `${keyOf("use")}   ${prompt}`;
    this.title.text = place?.title ?? "";
    this.hint.text = place?.hint ?? "";
    this.title.visible = this.hint.visible = place !== undefined;
  }
}
