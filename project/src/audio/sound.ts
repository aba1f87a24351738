// Every sound of the demo starts here, so that one key can hand them all to Earshot or to Godot's stock players.
import {
  AudioStreamPlayer,
  AudioStreamPlayer3D,
  type Dictionary,
  Earshot,
  EarshotPlayer3D,
  Engine,
  type Node3D,
  Vector3,
} from "godot";
import { add, vector, type Xyz } from "../nodes.ts";
import { recording } from "./recordings.ts";
import { StockEvents } from "./stock-events.ts";
import { prepareStockMix, reverbMaskOf, setStockMix } from "./stock-mix.ts";

/** Properties that the two players have in common, and that get the same values. */
type Loudness = Pick<EarshotPlayer3D, "volume_db" | "unit_size" | "max_distance"> & { bus?: string };

interface Playable {
  play(fromSeconds?: number): void;
  stop(): void;
  get_playback_position?(): number;
}

/** One looping sound, with an Earshot player and a stock player, of which one plays at a time. */
interface PlayerPair {
  earshot: Playable;
  stock: AudioStreamPlayer | AudioStreamPlayer3D;
}

class Sound {
  isStock = false;
  /** How often each event has been reported. */
  readonly counts: Record<string, number> = {};
  private readonly playing = new Set<PlayerPair>();
  private stockEvents!: StockEvents;
  private bubbles!: AudioStreamPlayer;

  start(world: Node3D): void {
    prepareStockMix();
    this.stockEvents = new StockEvents(world);
    this.bubbles = add(world, new AudioStreamPlayer(), { stream: recording("underwater"), volume_db: -12 });
  }

  emit(event: string, at = Vector3.ZERO, circumstances: Dictionary = {}): void {
    this.counts[event] = (this.counts[event] ?? 0) + 1;
    if (this.isStock) this.stockEvents.emit(event, at, circumstances);
    else Earshot.emit(event, at, circumstances);
  }

  loop(name: string, parent: Node3D, at: Xyz, loudness: Loudness): void {
    const shared = { name, stream: recording(name), position: vector(at), max_db: 0, ...loudness };
    this.play({
      earshot: add(parent, new EarshotPlayer3D(), shared),
      stock: add(parent, new AudioStreamPlayer3D(), {
        ...shared,
        area_mask: reverbMaskOf(loudness.bus),
        doppler_tracking: AudioStreamPlayer3D.DOPPLER_TRACKING_PHYSICS_STEP,
      }),
    });
  }

  /** For a sound that needs more of a player than a row of the bank can set. It returns what plays it. */
  oneShot(name: string, parent: Node3D, properties: Loudness): () => void {
    const shared = { stream: recording(name), ...properties };
    const players = {
      earshot: add(parent, new EarshotPlayer3D(), shared),
      stock: add(parent, new AudioStreamPlayer3D(), shared),
    };
    return () => this.activePlayerOf(players).play();
  }

  play(players: PlayerPair): void {
    if (this.playing.has(players)) return;
    this.playing.add(players);
    players.stock.pitch_scale = Engine.time_scale;
    this.activePlayerOf(players).play();
  }

  stop(players: PlayerPair): void {
    if (this.playing.delete(players)) this.activePlayerOf(players).stop();
  }

  /** Each loop goes on from where it was. */
  flip(): void {
    const places = [...this.playing].map((players) => {
      const seconds = this.activePlayerOf(players).get_playback_position?.() ?? 0;
      this.activePlayerOf(players).stop();
      return { players, seconds };
    });
    this.isStock = !this.isStock;
    if (this.isStock) {
      Earshot.stop_all();
      Earshot.cut_tails();
    } else this.stockEvents.stopAll();
    for (const { players, seconds } of places) this.activePlayerOf(players).play(seconds);
    setStockMix(this.isStock, Earshot.underwater);
  }

  /** Earshot follows the engine's time scale by itself. */
  setTimeScale(scale: number): void {
    Engine.time_scale = scale;
    for (const { stock } of this.playing) stock.pitch_scale = scale;
  }

  setUnderwater(isUnderwater: boolean): void {
    if (isUnderwater === Earshot.underwater) return;
    Earshot.underwater = isUnderwater;
    this.bubbles.playing = isUnderwater;
    setStockMix(this.isStock, isUnderwater);
  }

  private activePlayerOf(players: PlayerPair): Playable {
    return this.isStock ? players.stock : players.earshot;
  }
}

export const sound = new Sound();
