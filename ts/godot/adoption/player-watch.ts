// Notices what a game does to the stock players that are playing. To tell whether one plays or is paused, Godot
// searches all its playbacks, which takes a tenth of a millisecond among thousands. So only one-shots, which it finds
// first, are asked in every step. The others are asked in turn, and their playbacks show an end or a resumption at no
// cost.
import { ChangeWatch, getterCalls, type WatchedGetters } from "../../bindings/change-watch.ts";
import { isInTree } from "../common/nodes.ts";
import { frameBudget } from "../runtime/frame-budget.ts";
import type { StockPlayer } from "./stock-player.ts";

const PLACELESS = ["get_attenuation_model", "get_max_distance", "get_panning_strength"];
const RUNNING = ["has_stream_playback", "can_process"];
const PARAMETERS = [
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
const GETTERS = {
  asStock: getterCalls("is_physics_processing_internal", ...PLACELESS),
  outOfTree: getterCalls("has_stream_playback"),
  running: getterCalls(...RUNNING),
  oneShot: getterCalls(...PARAMETERS, "is_playing"),
  loop: getterCalls(...PARAMETERS),
  playing: getterCalls("is_playing"),
  position: getterCalls("get_playback_position"),
};

/**
 * Each unheard loop has its properties read at least once in this many physics steps, and each step reads at least
 * `MIN_READS_PER_STEP` of them. Both are chosen by hand: they trade the time of a step against how late a change is
 * noticed.
 */
const MAX_STEPS_PER_READ = 6;
const MIN_READS_PER_STEP = 256;
/**
 * Unheard loops that are asked in each step whether they still play. Chosen by hand: more notice a pause sooner, and
 * each makes Godot search all its playbacks.
 */
const SEARCHES_PER_STEP = 64;
/** The time that each group of searches may take in a step. Chosen by hand: it trades likewise. */
const SEARCHING_MS = 0.5;

const search = (watch: ChangeWatch<StockPlayer>, share = 1) =>
  watch.poll(share, frameBudget.isRepeatable ? Infinity : SEARCHING_MS);

export class PlayerWatch {
  private readonly eachStep = new ChangeWatch<StockPlayer>();
  private readonly inTurn = new ChangeWatch<StockPlayer>();
  private readonly searches = {
    heard: new ChangeWatch<StockPlayer>(),
    unheard: new ChangeWatch<StockPlayer>(),
    paused: new ChangeWatch<StockPlayer>(),
    parked: new ChangeWatch<StockPlayer>(),
  };
  private readonly all = [this.eachStep, this.inTurn, ...Object.values(this.searches)];
  /** Parked players: those that gave up their inlets while paused. */
  readonly parked = new Set<StockPlayer>();

  /** Watches the player for changes from its present state. */
  set(player: StockPlayer): void {
    const { node, sound } = player;
    const { eachStep, inTurn, searches } = this;
    const watch = (where: ChangeWatch<StockPlayer>, what: keyof typeof GETTERS, ofPlayback?: keyof typeof GETTERS) => {
      const watched: WatchedGetters[] = [[node, GETTERS[what]]];
      const playback = ofPlayback && node.has_stream_playback() && node.get_stream_playback();
      if (playback) watched.push([playback, GETTERS[ofPlayback]]);
      where.set(player, watched);
    };
    this.delete(player);
    if (sound?.isPaused && sound.input.isParked) {
      this.parked.add(player);
      watch(searches.parked, "playing");
    }
    if (player.isLeftAsStock) watch(eachStep, "asStock");
    else if (!sound) return;
    else if (!isInTree(node)) watch(inTurn, "outOfTree");
    else if (!node.can_process()) {
      watch(eachStep, "running");
      watch(searches.unheard, "playing");
    } else if (sound.isPaused) {
      watch(eachStep, "running", "position");
      watch(searches.paused, "playing");
    } else if (!sound.isLoop) watch(eachStep, "oneShot");
    else {
      watch(sound.voice ? eachStep : inTurn, "loop", "playing");
      watch(sound.voice ? searches.heard : searches.unheard, "playing");
    }
  }

  delete(player: StockPlayer): void {
    for (const watch of this.all) watch.delete(player);
    this.parked.delete(player);
  }

  /** At any time. Returns the parked ones that Godot may be playing again. */
  pollParked(): StockPlayer[] {
    return search(this.searches.parked);
  }

  /** In each physics step. Returns those that have changed. */
  poll(): StockPlayer[] {
    const { eachStep, inTurn, searches } = this;
    return [
      ...eachStep.poll(),
      ...inTurn.poll(Math.max(1 / MAX_STEPS_PER_READ, MIN_READS_PER_STEP / inTurn.size)),
      ...search(searches.heard),
      ...search(searches.paused),
      ...search(searches.unheard, SEARCHES_PER_STEP / searches.unheard.size),
    ];
  }
}
