// Notices what a game does to the stock players that play. Godot searches all its playbacks to tell whether one plays
// or is paused, which among thousands takes a tenth of a millisecond. So only one-shots, which it finds first, are asked
// that in every step. The others are asked in turn, and their playbacks tell at no cost of an end or a resumption.
import { ask, type Probe, Watch } from "../../bindings/change-watch.ts";
import { isInTree } from "../common/nodes.ts";
import { budget } from "../runtime/frame-budget.ts";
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
  running: ask(...RUNNING),
  oneShot: ask(...CHARACTER, "is_playing"),
  loop: ask(...CHARACTER),
  playing: ask("is_playing"),
  position: ask("get_playback_position"),
};

/** Each loop that is not heard has its properties read at least once in this many steps, and this many in each. */
const CHARACTER_STEPS = 6;
const CHARACTERS_A_STEP = 256;
/** Of the loops that are not heard. */
const SEARCHES_A_STEP = 64;
/** For each kind of search, in a step. */
const SEARCHING_MS = 0.5;

const search = (watch: Watch<StockPlayer>, share = 1) =>
  watch.sweep(share, budget.isLockstep ? Infinity : SEARCHING_MS);

export class PlayerWatch {
  private readonly eachStep = new Watch<StockPlayer>();
  private readonly characters = new Watch<StockPlayer>();
  private readonly searches = {
    heard: new Watch<StockPlayer>(),
    unheard: new Watch<StockPlayer>(),
    paused: new Watch<StockPlayer>(),
    parked: new Watch<StockPlayer>(),
  };
  private readonly all = [this.eachStep, this.characters, ...Object.values(this.searches)];
  /** Those that gave up their inlets while paused. */
  readonly parked = new Set<StockPlayer>();

  /** Its state as it is now counts as known. */
  set(player: StockPlayer): void {
    const { node, sound } = player;
    const { eachStep, characters, searches } = this;
    const watch = (where: Watch<StockPlayer>, what: keyof typeof QUESTIONS, ofPlayback?: keyof typeof QUESTIONS) => {
      const probes: Probe[] = [[node, QUESTIONS[what]]];
      const playback = ofPlayback && node.has_stream_playback() && node.get_stream_playback();
      if (playback) probes.push([playback, QUESTIONS[ofPlayback]]);
      where.set(player, probes);
    };
    this.delete(player);
    if (sound?.isPaused && sound.input.isParked) {
      this.parked.add(player);
      watch(searches.parked, "playing");
    }
    if (player.isLeftAsStock) watch(eachStep, "asStock");
    else if (!sound) return;
    else if (!isInTree(node)) watch(characters, "outOfTree");
    else if (!node.can_process()) {
      watch(eachStep, "running");
      watch(searches.unheard, "playing");
    } else if (sound.isPaused) {
      watch(eachStep, "running", "position");
      watch(searches.paused, "playing");
    } else if (!sound.isLoop) watch(eachStep, "oneShot");
    else {
      watch(sound.voice ? eachStep : characters, "loop", "playing");
      watch(sound.voice ? searches.heard : searches.unheard, "playing");
    }
  }

  delete(player: StockPlayer): void {
    for (const watch of this.all) watch.delete(player);
    this.parked.delete(player);
  }

  /** At any time. Returns the parked ones that Godot may be playing again. */
  sweepParked(): StockPlayer[] {
    return search(this.searches.parked);
  }

  /** In each physics step. Returns those that have changed. */
  sweep(): StockPlayer[] {
    const { eachStep, characters, searches } = this;
    return [
      ...eachStep.sweep(),
      ...characters.sweep(Math.max(1 / CHARACTER_STEPS, CHARACTERS_A_STEP / characters.size)),
      ...search(searches.heard),
      ...search(searches.paused),
      ...search(searches.unheard, SEARCHES_A_STEP / searches.unheard.size),
    ];
  }
}
