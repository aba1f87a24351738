import {
  Button,
  CanvasLayer,
  Control,
  EarshotVolumeOptions,
  GridContainer,
  HBoxContainer,
  HorizontalAlignment,
  type Node,
  Theme,
  VBoxContainer,
  Vector2,
} from "godot";
import { AREAS, keyOfArea } from "../areas/all.ts";
import type { Area } from "../areas/area.ts";
import { sound } from "../audio/sound.ts";
import { CONTROLS } from "../controls.ts";
import { add } from "../nodes.ts";
import { addCard, addLabel, pin, rounded, TEXT_COLORS } from "./widgets.ts";

const BUTTON_COLORS = { normal: "#332d52", hover: "#4b4379", pressed: "#2b7f74" };

interface Choices {
  resume(): void;
  visit(area: Area): void;
}

function addColumn(parent: Node, heading: string, width: number): VBoxContainer {
  const column = add(parent, new VBoxContainer(), { custom_minimum_size: new Vector2(width, 0) });
  column.add_theme_constant_override("separation", 8);
  addLabel(column, heading, 22, TEXT_COLORS.earshot);
  return column;
}

function addButton(parent: Node, text: string, choose: () => void): void {
  const button = add(parent, new Button(), {
    text,
    alignment: HorizontalAlignment.HORIZONTAL_ALIGNMENT_LEFT,
  });
  for (const [state, hex] of Object.entries(BUTTON_COLORS)) button.add_theme_stylebox_override(state, rounded(hex, 7));
  button.mouse_entered.connect(() => sound.emit("menu_move"));
  button.pressed.connect(choose);
}

function sliderTheme(): Theme {
  const theme = new Theme();
  theme.set_constant("h_separation", "GridContainer", 16);
  theme.set_constant("v_separation", "GridContainer", 10);
  theme.set_stylebox("slider", "HSlider", rounded(BUTTON_COLORS.hover, 4));
  return theme;
}

export class PauseMenu {
  private readonly layer: CanvasLayer;

  constructor(parent: Node, { resume, visit }: Choices) {
    this.layer = add(parent, new CanvasLayer(), { layer: 4, visible: false });
    const columns = add(pin(addCard(this.layer, 26, "#171427f0"), 0.5, 0.47), new HBoxContainer(), {
      // With the focus, a button or a slider would take the key that flips the audio.
      focus_behavior_recursive: Control.FOCUS_BEHAVIOR_DISABLED,
    });
    columns.add_theme_constant_override("separation", 40);

    const places = addColumn(columns, "Go to", 190);
    for (const [index, area] of AREAS.entries())
      addButton(places, `${keyOfArea(index)}   ${area.title}`, () => visit(area));

    const options = addColumn(columns, "Volume", 300);
    // Buses, so that they hold for stock audio too.
    add(options, new EarshotVolumeOptions(), {
      sliders: ["Master", "Music", "Weather"],
      size_flags_vertical: Control.SIZE_EXPAND_FILL,
      theme: sliderTheme(),
    });
    addButton(options, "Resume", resume);
    addButton(options, "Quit", () => parent.get_tree().quit());

    const list = add(addColumn(columns, "Keys", 0), new GridContainer(), { columns: 2 });
    list.add_theme_constant_override("h_separation", 18);
    list.add_theme_constant_override("v_separation", 1);
    for (const { keys, does } of Object.values(CONTROLS)) {
      addLabel(list, keys.join(", "), 14, TEXT_COLORS.stock);
      addLabel(list, does, 14);
    }
  }

  setOpen(isOpen: boolean): void {
    this.layer.visible = isOpen;
  }
}
