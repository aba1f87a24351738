// Sets captions beside their points on the screen, clear of each other.

import { type Camera3D, CanvasLayer, type Label, Node } from "../../../bindings/generated/godot.ts";
import { levelSpace } from "../../common/level-space.ts";
import { colour, type Point, pointOf, vector2 } from "../canvas-values.ts";
import { added, box, FONT_PIXELS, label } from "../widgets.ts";
import type { Caption } from "./captions.ts";

interface Tag {
  label: Label;
  caption?: Caption;
  size: Point;
}

/** Under a game's own layers, whose default is 1. */
const LAYER = 0;
const ASIDE_PIXELS = 12;
const GAP_PIXELS = 2;

export class Overlay {
  readonly layer = CanvasLayer.make();
  labelCount = 0;
  private readonly tags: Tag[] = [];

  constructor(owner: Node) {
    this.layer.set_layer(LAYER);
    owner.add_child(this.layer, false, Node.INTERNAL_MODE_FRONT);
  }

  hide(): void {
    this.layer.hide();
    this.labelCount = 0;
  }

  follow(captions: Caption[], camera: Camera3D | null, units: number): void {
    this.layer.show();
    const taken: { at: Point; size: Point }[] = [];
    for (const [index, caption] of captions.entries()) {
      const tag = this.tagFor(index, caption);
      const point = levelSpace.pointInGame(caption.at, units);
      const isInView = camera?.is_position_in_frustum(point) ?? false;
      tag.label.set_visible(isInView);
      if (!camera || !isInView) continue;
      const { size } = tag;
      const spot = pointOf(camera.unproject_position(point));
      const at = {
        x: Math.round(spot.x - size.x / 2),
        y: Math.round(caption.isName ? spot.y - size.y - ASIDE_PIXELS : spot.y + ASIDE_PIXELS),
      };
      for (const other of taken.sort((a, b) => a.at.y - b.at.y)) {
        const overlaps = (axis: "x" | "y") =>
          at[axis] < other.at[axis] + other.size[axis] && other.at[axis] < at[axis] + size[axis];
        if (overlaps("x") && overlaps("y")) at.y = other.at.y + other.size.y + GAP_PIXELS;
      }
      tag.label.set_position(vector2(at.x, at.y));
      taken.push({ at, size });
    }
    for (const { label } of this.tags.slice(captions.length)) label.hide();
    this.labelCount = taken.length;
  }

  private tagFor(index: number, caption: Caption): Tag {
    this.tags[index] ??= { label: this.newLabel(), size: { x: 0, y: 0 } };
    const tag = this.tags[index];
    if (tag.caption?.colour !== caption.colour)
      tag.label.add_theme_color_override("font_color", colour(caption.colour));
    if (tag.caption?.text !== caption.text) {
      tag.label.set_text(caption.text);
      const size = tag.label.get_minimum_size();
      tag.label.set_size(size);
      tag.size = pointOf(size);
    }
    tag.caption = caption;
    return tag;
  }

  private newLabel(): Label {
    const made = added(this.layer, label());
    // Under the legend.
    this.layer.move_child(made, 0);
    made.set_auto_translate_mode(Node.AUTO_TRANSLATE_MODE_DISABLED);
    made.add_theme_font_size_override("font_size", FONT_PIXELS);
    made.add_theme_constant_override("line_spacing", 0);
    made.add_theme_stylebox_override("normal", box("#10131ad0", 5, 2));
    return made;
  }
}
