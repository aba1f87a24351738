// EarshotVolumeOptions: volume sliders for an options menu.
import type { ClassDeclaration } from "../../bindings/declaration.ts";
import {
  CanvasItem,
  Control,
  Engine,
  GridContainer,
  HSlider,
  Label,
  Node,
  VBoxContainer,
} from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { extend } from "../../bindings/script-class.ts";
import { labelOf } from "../common/nodes.ts";
import { volumes } from "../events/volume-groups.ts";

/** Chosen by hand: wide enough to drag, and narrow enough for a small menu. */
const MIN_SLIDER_PIXELS = 160;

export class EarshotVolumeOptions extends extend(VBoxContainer) {
  private names = ["sound", "music"];
  private grid?: GridContainer;
  private isDragging = false;

  get sliders(): string[] {
    return this.names;
  }
  set sliders(names: string[]) {
    this.names = names;
    if (this.is_inside_tree()) this.draw();
  }

  draw(): void {
    if (this.grid) {
      this.remove_child(this.grid);
      this.grid.queue_free();
    }
    this.grid = GridContainer.make();
    this.grid.set_columns(2);
    for (const name of this.names) {
      if (volumes.isKnown(name)) this.addRow(this.grid, name);
      else if (!Engine.is_editor_hint()) warnOnce(`${labelOf(this)}: ${volumes.faultOf(name)}`);
    }
    this.add_child(this.grid, false, Node.INTERNAL_MODE_FRONT);
    this.refresh();
    if (Engine.is_editor_hint()) this.update_configuration_warnings();
  }

  /** The game may set a volume too. */
  refresh(): void {
    this.set_process_internal(this.is_visible_in_tree() && !Engine.is_editor_hint());
    for (const name of this.names) this.get_slider(name)?.set_value_no_signal(volumes.get(name));
  }

  get_slider(name: string): HSlider | null {
    return (
      this.grid
        ?.get_children()
        .filter(HSlider.is)
        .find((slider) => slider.get_meta("volume") === name) ?? null
    );
  }

  _get_configuration_warnings(): string[] {
    return this.names.filter((name) => !volumes.isKnown(name)).map((name) => volumes.faultOf(name));
  }

  private addRow(grid: GridContainer, name: string): void {
    const [label, slider] = [Label.make(), HSlider.make()];
    label.set_text(name.charAt(0).toUpperCase() + name.slice(1));
    slider.set_meta("volume", name);
    slider.set_accessibility_name(label.get_text());
    slider.set_max(1);
    slider.set_step(0.01);
    slider.set_value(volumes.get(name));
    slider.set_h_size_flags(Control.SIZE_EXPAND_FILL);
    slider.set_v_size_flags(Control.SIZE_SHRINK_CENTER);
    slider.set_indexed("custom_minimum_size:x", MIN_SLIDER_PIXELS);
    slider.connect("drag_started", () => {
      this.isDragging = true;
    });
    slider.connect("drag_ended", () => {
      this.isDragging = false;
      volumes.save();
    });
    slider.connect("value_changed", (value: number) => {
      volumes.set(name, value);
      if (!this.isDragging) volumes.save();
    });
    grid.add_child(label);
    grid.add_child(slider);
  }
}

export const volumeOptionsDeclaration: ClassDeclaration<EarshotVolumeOptions> = {
  name: "EarshotVolumeOptions",
  doc: "Volume sliders for an options menu. What the player sets is saved, and is in force from the next start on. It follows the theme, and its labels are translated.",
  properties: {
    sliders: {
      type: "PackedStringArray",
      doc: 'The sliders to show. Each name is "sound", "music", or the name of one of the game\'s buses.',
    },
  },
  methods: {
    get_slider: {
      parameters: [{ name: "name", type: "String" }],
      result: { object: "HSlider" },
      doc: "The slider of that name, or null.",
    },
  },
  overrides: { _get_configuration_warnings: { result: "PackedStringArray" } },
  notifications: {
    [Node.NOTIFICATION_READY]: (options) => options.draw(),
    [Node.NOTIFICATION_INTERNAL_PROCESS]: (options) => options.refresh(),
    [CanvasItem.NOTIFICATION_VISIBILITY_CHANGED]: (options) => options.refresh(),
  },
};
