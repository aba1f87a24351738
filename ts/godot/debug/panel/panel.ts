// EarshotPanel: the on-screen meters, settings and echogram.
import { distance } from "../../../acoustics/math/vector.ts";
import { Control, HSeparator, MarginContainer, Node, VBoxContainer } from "../../../bindings/generated/godot.ts";
import { extend } from "../../../bindings/script-class.ts";
import { ifAlive } from "../../common/nodes.ts";
import { vector2 } from "../canvas-values.ts";
import { DebugData, type DebugNeeds, type DebugTool, type TrackedSound } from "../debug-data.ts";
import { INK } from "../palette.ts";
import { panels, withSelection } from "../sound-selection.ts";
import { followVisibility } from "../visibility.ts";
import { added, card, label } from "../widgets.ts";
import { Echogram } from "./echogram.ts";
import { Meters } from "./meters.ts";
import { EngineSwitches, QualitySliders } from "./setting-rows.ts";
import { SourcePicker } from "./source-picker.ts";

const WIDTH_PIXELS = 380;
const MARGIN_PIXELS = 8;
/** Chosen by hand: figures that changed more often could not be read. */
const REFRESH_SECONDS = 0.19;

interface Parts {
  echogram: Echogram;
  all: { refresh(debugData: DebugData): void }[];
}

export class EarshotPanel extends withSelection(extend(MarginContainer)) implements DebugTool {
  private debugData?: DebugData;
  private parts?: Parts;
  private subject?: TrackedSound;
  private awaited?: TrackedSound;
  private refreshedAtSeconds = -Infinity;

  get_echogram(): Record<string, unknown> {
    return this.parts?.echogram.describe() ?? {};
  }

  enter(): void {
    panels.selection = this.selection;
    this.followVisibility();
  }

  exit(): void {
    if (panels.selection === this.selection) panels.selection = undefined;
    this.turnOff();
  }

  followVisibility(): void {
    if (!followVisibility(this)) this.turnOff();
  }

  refresh(): void {
    this.debugData ??= DebugData.open(this);
    const { debugData } = this;
    if (!debugData || debugData.seconds - this.refreshedAtSeconds < REFRESH_SECONDS) return;
    this.refreshedAtSeconds = debugData.seconds;
    this.parts ??= this.build();
    for (const part of this.parts.all) part.refresh(debugData);
    this.parts.echogram.show(this.subject);
  }

  needs(all: TrackedSound[]): DebugNeeds {
    const isChosen = (tracked?: TrackedSound): tracked is TrackedSound =>
      tracked !== undefined && this.selection.includes(tracked.emitter);
    const nearest = this.nearestOf(all.filter((tracked) => tracked.isSounding && isChosen(tracked)));
    // A short sound may be over by the time that its report comes. It stays until another has one.
    this.subject = [nearest, this.awaited, this.subject].filter(isChosen).find(({ report }) => report);
    this.awaited = nearest;
    return { sounds: [nearest, this.subject].filter(isChosen), surroundings: { room: true } };
  }

  private nearestOf(candidates: TrackedSound[]): TrackedSound | undefined {
    const running = this.debugData?.running;
    if (!running || candidates.length < 2) return candidates[0];
    const metres = candidates.map(({ emitter }) => {
      // Its reflections may outlast its node.
      const origin = emitter.isAtNode && !ifAlive(emitter.node) ? undefined : emitter.placement()?.origin;
      return (origin && distance(running.inMetres(origin), running.listenerPose.position)) ?? Infinity;
    });
    return candidates[metres.lastIndexOf(Math.min(...metres))];
  }

  private turnOff(): void {
    this.debugData?.leave(this);
    this.debugData = undefined;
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
    const qualitySettings = new QualitySliders(headed("Quality"));
    const picker = new SourcePicker(headed("Echogram"), this.selection, () => this.emit_signal("source_chosen"));
    const echogram = new Echogram(column, picker.row);
    this.add_child(margin, false, Node.INTERNAL_MODE_FRONT);
    return { echogram, all: [meters, switches, qualitySettings, picker] };
  }
}
