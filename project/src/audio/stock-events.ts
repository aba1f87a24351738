// Plays the bank's events on stock players: the same row, recordings and levels, with none of the acoustics.
import {
  AudioStreamPlayer,
  AudioStreamPlayer3D,
  AudioStreamRandomizer,
  type Dictionary,
  Earshot,
  Engine,
  FileAccess,
  Node,
  type Node3D,
  type Vector3,
} from "godot";
import { add, cached, make } from "../nodes.ts";
import { SOUNDS_FOLDER, streamAt } from "./recordings.ts";
import { reverbMaskOf } from "./stock-mix.ts";

interface Bank {
  sounds: Record<string, { recordings: string[] }>;
  rows: {
    name: string;
    sound?: string;
    kind?: string;
    volume_db?: number;
    unit_size?: number;
    max_db?: number;
    max_distance?: number;
  }[];
}

const GROUP = "stock events";
/** The bank's own default. */
const RANDOMIZATION = { random_pitch: 2 ** (0.5 / 12), random_volume_offset_db: 1 };

export class StockEvents {
  private readonly bank: Bank = JSON.parse(FileAccess.get_file_as_string(`${SOUNDS_FOLDER}/bank.json`));

  private readonly streamOf = cached((sound: string) => {
    const versions = make(new AudioStreamRandomizer(), RANDOMIZATION);
    for (const path of this.bank.sounds[sound].recordings)
      versions.add_stream(-1, streamAt(`${SOUNDS_FOLDER}/${path}`));
    return versions;
  });

  constructor(private readonly world: Node3D) {}

  emit(event: string, at: Vector3, circumstances: Dictionary): void {
    const { name } = Earshot.lookup(event, at, circumstances);
    const row = this.bank.rows.find((candidate) => candidate.name === name);
    if (!row?.sound) return;
    const { volume_db = 0, unit_size = 10, max_db = 3, max_distance = 0 } = row;
    const shared = { stream: this.streamOf(row.sound), volume_db: volume_db + (circumstances.volume_db ?? 0) };
    const player =
      row.kind === "menu"
        ? add(this.world, new AudioStreamPlayer(), { ...shared, process_mode: Node.PROCESS_MODE_ALWAYS })
        : add(this.world, new AudioStreamPlayer3D(), {
            ...shared,
            position: at,
            unit_size,
            max_db,
            max_distance,
            pitch_scale: Engine.time_scale,
            area_mask: reverbMaskOf(),
            // Flat, as Earshot plays the listener's own, yet in the room's reverb zone.
            ...(circumstances.own && {
              attenuation_model: AudioStreamPlayer3D.ATTENUATION_DISABLED,
              panning_strength: 0,
              attenuation_filter_db: 0,
            }),
          });
    player.add_to_group(GROUP);
    player.finished.connect(() => player.queue_free());
    player.play();
  }

  stopAll(): void {
    for (const player of this.world.get_tree().get_nodes_in_group(GROUP)) player.queue_free();
  }
}
