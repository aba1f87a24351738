// Notices what a game does to the stock players that play. Godot searches all its playbacks to tell whether one plays
// or is paused, so among thousands only the players that are heard, or about to end, are asked in every step.
import { ask, Watch } from "../bridge/watch.ts";
import { isInTree } from "../nodes.ts";
import type { StockPlayer } from "./stock-player.ts";

const PLACELESS = ["get_attenuation_model", "get_max_distance", "get_panning_strength"];
const RUNNING = ["has_stream_playback", "can_process"];
const CHARACTER = [
  ...RUNNING,
  ...PLACELESS,
  "get_bus",
  "get_area_mask",
  "get_volume_db",
  "get_unit_size",
  "get_max_db",
  "is_emission_angle_enabled",
  "get_emission_angle",
  "get_emission_angle_filter_attenuation_db",
];
const QUESTIONS = {
  asStock: ask("is_physics_processing_internal", ...PLACELESS),
  outOfTree: ask("has_stream_playback"),
  disabled: ask(...RUNNING),
  paused: ask(...RUNNING, "get_stream_paused"),
  heard: ask(...CHARACTER, "is_playing"),
  unheard: ask(...CHARACTER),
  playing: ask("is_playing"),
};

/** Each loop that is not heard has its properties read at least once in this many steps, and this many in each. */
const CHARACTER_STEPS = 6;
const CHARACTERS_A_STEP = 256;
const SEARCHES_A_STEP = 64;

export class PlayerWatch {
  private readonly eachStep = new Watch<StockPlayer>();
  private readonly characters = new Watch<StockPlayer>();
  private readonly searches = new Watch<StockPlayer>();
  private readonly resumes = new Watch<StockPlayer>();
  /** Those that gave up their inlets while paused. */
  readonly parked = new Set<StockPlayer>();

  /** Its state as it is now counts as known. */
  set(player: StockPlayer): void {
    const { node, sound } = player;
    const watch = (where: Watch<StockPlayer>, what: keyof typeof QUESTIONS) =>
      where.set(player, [[node, QUESTIONS[what]]]);
    this.delete(player);
    if (sound?.isPaused && sound.input.isParked) {
      this.parked.add(player);
      watch(this.resumes, "playing");
    }
    if (player.isLeftAsStock) watch(this.eachStep, "asStock");
    else if (!sound) return;
    else if (!isInTree(node)) watch(this.characters, "outOfTree");
    else if (!node.can_process()) {
      watch(this.eachStep, "disabled");
      watch(this.searches, "playing");
    } else if (sound.isPaused) watch(this.eachStep, "paused");
    else if (sound.voice || !sound.isLoop) watch(this.eachStep, "heard");
    else {
      watch(this.characters, "unheard");
      watch(this.searches, "playing");
    }
  }

  delete(player: StockPlayer): void {
    for (const watch of [this.eachStep, this.characters, this.searches, this.resumes]) watch.delete(player);
    this.parked.delete(player);
  }

  /** At any time. Returns the parked ones that Godot may be playing again. */
  sweepParked(): StockPlayer[] {
    return this.resumes.sweep(SEARCHES_A_STEP / this.resumes.size);
  }

  /** In each physics step. Returns those that have changed. */
  sweep(): StockPlayer[] {
    const { eachStep, characters, searches } = this;
    return [
      ...eachStep.sweep(),
      ...characters.sweep(Math.max(1 / CHARACTER_STEPS, CHARACTERS_A_STEP / characters.size)),
      ...searches.sweep(SEARCHES_A_STEP / searches.size),
    ];
  }
}
