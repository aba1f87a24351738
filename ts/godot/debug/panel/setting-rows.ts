// The panel's controls for settings. Their ranges, choices and help all come from the table of settings.

import {
  type Control,
  GridContainer,
  HSlider,
  type Label,
  type Node,
  TextServer,
} from "../../../bindings/generated/godot.ts";
import { AUTOMATIC, SETTINGS, type Setting, type SettingName, type Settings } from "../../../shared/settings-table.ts";
import { writeSetting } from "../../settings.ts";
import type { DebugData } from "../debug-data.ts";
import { INK } from "../palette.ts";
import { added, checkBox, label, optionButton, readout, stretched, unfocusable } from "../widgets.ts";

/** Brings a control in line with the settings, which the game may set too. */
type ControlUpdater = (settings: Settings, inForce: Partial<Record<SettingName, number>>) => void;

const CAPTIONS: Partial<Record<SettingName, string>> = {
  backend: "Rays on",
  output_mode: "Output",
  ray_percent: "Rays, %",
  tick_hz: "Ticks a second",
  sources_per_tick: "Sources a tick",
  hrirs: "HRIRs",
  audio_budget_percent: "Audio budget, %",
};
const CHOICES: SettingName[] = ["early", "late", "backend", "output_mode"];
const FLAGS: SettingName[] = ["diffraction", "furniture"];
const VALUE_PIXELS = 52;
/** A longer range gets a logarithmic slider. */
const LONGEST_LINEAR = 100;

const captionOf = (name: SettingName) => CAPTIONS[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

function addedFor<Made extends Control>(grid: Node, name: SettingName, control: Made, suffix = ""): Made {
  control.set_tooltip_text(SETTINGS[name].doc.replaceAll("`", "").replaceAll(". ", ".\n"));
  control.set_accessibility_name(captionOf(name));
  return added(grid, control, name + suffix);
}

function gridIn(parent: Node): GridContainer {
  const grid = added(parent, GridContainer.make());
  grid.set_columns(4);
  return grid;
}

function addChoice(grid: Node, name: SettingName): ControlUpdater {
  const choices: readonly string[] = SETTINGS[name].choices ?? [];
  added(grid, label(captionOf(name)));
  const button = optionButton(choices, (index) => writeSetting(name, choices[index]));
  addedFor(grid, name, button);
  return (settings) => button.select(choices.indexOf(settings[name] as string));
}

function addFlag(grid: Node, name: SettingName): ControlUpdater {
  added(grid, label(captionOf(name)));
  const button = checkBox("", (isOn) => writeSetting(name, isOn));
  addedFor(grid, name, button);
  return (settings) => button.set_pressed_no_signal(settings[name] as boolean);
}

/** Moving the slider pins it. Taking it off automatic pins it where the governor had it. */
function addSlider(grid: Node, name: SettingName): ControlUpdater {
  const { range = "", default: usual } = SETTINGS[name];
  const [min, max] = range.split(",").map(Number);
  added(grid, label(captionOf(name)));
  const slider = addedFor(grid, name, stretched(unfocusable(HSlider.make())));
  slider.set_min(Math.max(min, 0));
  slider.set_max(max);
  slider.set_exp_ratio(max > LONGEST_LINEAR);
  slider.set_scrollable(false);
  slider.connect("value_changed", (value: number) => writeSetting(name, value));
  const figure = added(grid, readout(VALUE_PIXELS), `${name}_value`);
  const pin = (isAutomatic: boolean) => writeSetting(name, isAutomatic ? AUTOMATIC : slider.get_value());
  const automatic = usual === AUTOMATIC ? addedFor(grid, name, checkBox("auto", pin), "_auto") : undefined;
  if (!automatic) added(grid, label());
  return (settings, inForce) => {
    const isAutomatic = settings[name] === AUTOMATIC;
    const value = isAutomatic ? (inForce[name] ?? 0) : (settings[name] as number);
    slider.set_value_no_signal(value);
    slider.set_indexed("modulate:a", isAutomatic ? 0.5 : 1);
    figure.set_text(`${value}`);
    automatic?.set_pressed_no_signal(isAutomatic);
  };
}

export class EngineSwitches {
  private readonly followers: ControlUpdater[];
  private readonly status: Label;

  constructor(parent: Node) {
    const grid = gridIn(parent);
    this.followers = [...CHOICES.map((name) => addChoice(grid, name)), ...FLAGS.map((name) => addFlag(grid, name))];
    this.status = added(parent, label("", INK.faint), "Status");
    this.status.set_autowrap_mode(TextServer.AUTOWRAP_WORD_SMART);
  }

  refresh({ running }: DebugData): void {
    for (const follow of this.followers) follow(running.settings, {});
    const { late, backend, backend_reason: reason } = running.statistics();
    const probing =
      running.settings.late === "probe"
        ? "The probe casts in the physics"
        : "The probe stands in while the level is read";
    this.status.set_text(late === "probe" ? probing : `On the ${backend.toUpperCase()}${reason && `: ${reason}`}`);
  }
}

export class QualitySliders {
  private readonly followers: ControlUpdater[];
  private readonly tier: Label;

  constructor(parent: Node) {
    const grid = gridIn(parent);
    const tier = addChoice(grid, "tier");
    this.tier = added(grid, readout(VALUE_PIXELS), "tier_value");
    added(grid, label());
    const qualitySettings = (Object.entries(SETTINGS) as [SettingName, Setting<unknown>][]).filter(
      ([, { path, range }]) => range && path.startsWith("earshot/quality/"),
    );
    this.followers = [tier, ...qualitySettings.map(([name]) => addSlider(grid, name))];
  }

  refresh({ running: { settings, acoustics, output } }: DebugData): void {
    const inForce = acoustics.qualitySettings.inForce(output.mix, settings);
    for (const follow of this.followers) follow(settings, inForce);
    this.tier.set_text(acoustics.qualitySettings.tierOf(settings));
  }
}
