import { distance } from "../../../acoustics/math/vector.ts";
import { Control, HSeparator, MarginContainer, Node, VBoxContainer } from "../../../bindings/generated/godot.ts";
import { extend } from "../../../bindings/script-class.ts";
import { ifAlive } from "../../common/nodes.ts";
import { vector2 } from "../canvas-values.ts";
import { type Heard, type Instrument, Observatory, type Questions } from "../debug-data.ts";
import { INK } from "../palette.ts";
import { panels, withChoice } from "../sound-selection.ts";
import { followVisibility } from "../visibility.ts";
import { added, card, label } from "../widgets.ts";
import { Echogram } from "./echogram.ts";
import { Meters } from "./meters.ts";
import { EngineSwitches, QualityLevers } from "./setting-rows.ts";
import { SourcePicker } from "./source-picker.ts";

const WIDTH_PIXELS = 380;
const MARGIN_PIXELS = 8;
const REFRESH_SECONDS = 0.19;

interface Parts {
  echogram: Echogram;
  all: { refresh(observatory: Observatory): void }[];
}

export class EarshotPanel extends withChoice(extend(MarginContainer)) implements Instrument {
  private observatory?: Observatory;
  private parts?: Parts;
  private subject?: Heard;
  private awaited?: Heard;
  private refreshedAtSeconds = -Infinity;

  get_echogram(): Record<string, unknown> {
    return this.parts?.echogram.describe() ?? {};
  }

  enter(): void {
    panels.choice = this.choice;
    this.followVisibility();
  }

  exit(): void {
    if (panels.choice === this.choice) panels.choice = undefined;
    this.turnOff();
  }

  followVisibility(): void {
    if (!followVisibility(this)) this.turnOff();
  }

  refresh(): void {
    this.observatory ??= Observatory.open(this);
    const { observatory } = this;
    if (!observatory || observatory.seconds - this.refreshedAtSeconds < REFRESH_SECONDS) return;
    this.refreshedAtSeconds = observatory.seconds;
    this.parts ??= this.build();
    for (const part of this.parts.all) part.refresh(observatory);
    this.parts.echogram.show(this.subject);
  }

  questions(all: Heard[]): Questions {
    const isChosen = (heard?: Heard): heard is Heard => heard !== undefined && this.choice.holds(heard.emitter);
    const nearest = this.nearestOf(all.filter((heard) => heard.isSounding && isChosen(heard)));
    // A short sound may be over by the time that its report comes. It stays until another has one.
    this.subject = [nearest, this.awaited, this.subject].filter(isChosen).find(({ report }) => report);
    this.awaited = nearest;
    return { about: [nearest, this.subject].filter(isChosen), surroundings: { room: true } };
  }

  private nearestOf(candidates: Heard[]): Heard | undefined {
    const running = this.observatory?.running;
    if (!running || candidates.length < 2) return candidates[0];
    const metres = candidates.map(({ emitter }) => {
      // Its echoes may outlast its node.
      const origin = emitter.isAtNode && !ifAlive(emitter.node) ? undefined : emitter.placement()?.origin;
      return (origin && distance(running.inMetres(origin), running.ears.position)) ?? Infinity;
    });
    return candidates[metres.lastIndexOf(Math.min(...metres))];
  }

  private turnOff(): void {
    this.observatory?.leave(this);
    this.observatory = undefined;
    this.subject = undefined;
    this.awaited = undefined;
    this.parts?.echogram.show(undefined);
    this.refreshedAtSeconds = -Infinity;
  }

  private build(): Parts {
    this.set_mouse_filter(Control.MOUSE_FILTER_IGNORE);
    const margin = MarginContainer.make();
    for (const side of ["left", "top", "right", "bottom"])
      margin.add_theme_constant_override(`margin_${side}`, MARGIN_PIXELS);
    margin.set_h_size_flags(Control.SIZE_SHRINK_BEGIN);
    margin.set_v_size_flags(Control.SIZE_SHRINK_BEGIN);
    const frame = added(margin, card(), "Card");
    frame.set_custom_minimum_size(vector2(WIDTH_PIXELS, 0));
    const column = added(frame, VBoxContainer.make());
    const headed = (heading: string) => {
      if (column.get_child_count() > 0) added(column, HSeparator.make());
      added(column, label(heading, INK.faint)).set_uppercase(true);
      return column;
    };
    const meters = new Meters(headed("Earshot"));
    const switches = new EngineSwitches(headed("Engines"));
    const levers = new QualityLevers(headed("Quality"));
    const picker = new SourcePicker(headed("Echogram"), this.choice, () => this.emit_signal("source_chosen"));
    const echogram = new Echogram(column, picker.row);
    this.add_child(margin, false, Node.INTERNAL_MODE_FRONT);
    return { echogram, all: [meters, switches, levers, picker] };
  }
}
