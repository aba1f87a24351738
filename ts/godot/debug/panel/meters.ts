// What Earshot costs, what is playing, and the room round the listener.
import {
  HBoxContainer,
  type Label,
  type Node,
  ProgressBar,
  TextServer,
  VBoxContainer,
} from "../../../bindings/generated/godot.ts";
import { vector2 } from "../canvas-values.ts";
import type { DebugData } from "../debug-data.ts";
import { added, label, readout, stretched } from "../widgets.ts";

const CAPTION_PIXELS = 64;
const FIGURE_PIXELS = 150;
const BAND_NAMES = ["low", "mid", "high"];

const percent = (share: number) => `${Math.round(100 * share)} %`;

function row(parent: Node, caption: string): HBoxContainer {
  const made = added(parent, HBoxContainer.make());
  added(made, label(caption)).set_custom_minimum_size(vector2(CAPTION_PIXELS, 0));
  return made;
}

/** Returns the function that sets it. */
function gauge(parent: Node, caption: string): (share: number, text: string) => void {
  const cells = row(parent, caption);
  const bar = added(cells, stretched(ProgressBar.make()));
  bar.set_show_percentage(false);
  bar.set_max(1);
  bar.set_custom_minimum_size(vector2(0, 8));
  const figure = added(cells, readout(FIGURE_PIXELS), caption);
  return (share, text) => {
    bar.set_value(share);
    figure.set_text(text);
  };
}

const line = (parent: Node, caption: string) => added(row(parent, caption), stretched(readout(0)), caption);

export class Meters {
  private readonly gauges: Record<"tick" | "audio" | "openness", ReturnType<typeof gauge>>;
  private readonly decay: Label;
  private readonly voices: Label;

  constructor(parent: Node) {
    const rows = added(parent, VBoxContainer.make());
    rows.add_theme_constant_override("separation", 1);
    this.gauges = { tick: gauge(rows, "Tick"), audio: gauge(rows, "Audio"), openness: gauge(rows, "Openness") };
    this.decay = line(rows, "Decay");
    this.voices = line(rows, "Voices");
    this.voices.set_text_overrun_behavior(TextServer.OVERRUN_NO_TRIMMING);
    this.voices.set_autowrap_mode(TextServer.AUTOWRAP_WORD_SMART);
  }

  refresh({ running, surroundings }: DebugData): void {
    const { frontEnd } = running.acoustics;
    const now = running.statistics();
    const tickMs = 1000 / frontEnd.conditions.quality.tickHz;
    this.gauges.tick(now.tick_ms / tickMs, `${now.tick_ms.toFixed(1)} of ${Math.round(tickMs)} ms`);
    this.gauges.audio(now.audio_load, `${percent(now.audio_load)}${now.is_shedding ? ", shedding" : " of budget"}`);

    const room =
      running.listenerPose.node && (now.late === "probe" ? frontEnd.rayScheduler.prober.room : surroundings.room);
    this.gauges.openness(room?.openness ?? 0, room ? percent(room.openness) : "no listener");
    const decays = room?.decaySeconds.map((seconds, band) => `${BAND_NAMES[band]} ${seconds.toFixed(2)} s`);
    this.decay.set_text(decays?.join("    ") ?? "");

    const counts = Object.entries({ ...now.sounding, resting: now.resting }).filter(([, count]) => count > 0);
    const kinds = counts.map(([kind, count]) => `${count}\u00a0${kind}`).join(", ");
    this.voices.set_text(kinds ? `${now.voices}:  ${kinds}` : `${now.voices}`);
  }
}
