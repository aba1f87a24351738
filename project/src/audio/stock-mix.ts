// What a careful game would give stock audio, so that the comparison is fair: reverb zones, a low-pass under water and a limiter.
import {
  Area3D,
  AudioEffectHardLimiter,
  AudioEffectLowPassFilter,
  AudioEffectReverb,
  AudioServer,
  Earshot,
  type Node,
} from "godot";
import type { Box } from "../building/boxes.ts";
import { FINISH } from "../building/finishes.ts";
import { addCollider } from "../building/shapes.ts";
import { LAYER } from "../layers.ts";
import { add, make } from "../nodes.ts";

/** Wet enough that rooms are on the whole as loud in both modes, since the louder of two seems the better. */
const REVERBS = {
  room: { room_size: 0.35, damping: 0.6, predelay_msec: 20, wet: 0.7 },
  hall: { room_size: 0.88, damping: 0.4, predelay_msec: 60, wet: 0.55 },
};
export type Reverb = keyof typeof REVERBS;

/** A zone names one bus, so music has zones of its own, whose reverb obeys its slider. */
const ZONE_LAYERS = { Master: LAYER.effectsReverb, Music: LAYER.musicReverb };
const MASTER = 0;
const [LOW_PASS, LIMITER] = [0, 1];

const busOf = (reverb: string, destination: string) => `Stock ${reverb} to ${destination}`;

export const reverbMaskOf = (bus = "Master") => (bus === "Music" ? ZONE_LAYERS.Music : ZONE_LAYERS.Master);

export function prepareStockMix(): void {
  AudioServer.add_bus_effect(
    MASTER,
    make(new AudioEffectLowPassFilter(), { cutoff_hz: Earshot.underwater_cutoff_hz }),
    LOW_PASS,
  );
  AudioServer.add_bus_effect(MASTER, make(new AudioEffectHardLimiter(), { ceiling_db: -1 }), LIMITER);
  setStockMix(false, false);
  for (const destination of Object.keys(ZONE_LAYERS))
    for (const [reverb, settings] of Object.entries(REVERBS)) {
      const bus = AudioServer.bus_count;
      AudioServer.add_bus();
      AudioServer.set_bus_name(bus, busOf(reverb, destination));
      AudioServer.set_bus_send(bus, destination);
      AudioServer.add_bus_effect(bus, make(new AudioEffectReverb(), { ...settings, dry: 0 }));
    }
}

export function setStockMix(isStock: boolean, isUnderwater: boolean): void {
  AudioServer.set_bus_effect_enabled(MASTER, LOW_PASS, isStock && isUnderwater);
  AudioServer.set_bus_effect_enabled(MASTER, LIMITER, isStock);
}

export function addReverbZone(parent: Node, inside: Box, reverb: Reverb): void {
  for (const [destination, layer] of Object.entries(ZONE_LAYERS)) {
    const zone = add(parent, new Area3D(), {
      collision_layer: layer,
      collision_mask: 0,
      reverb_bus_enabled: true,
      reverb_bus_name: busOf(reverb, destination),
      reverb_bus_amount: 1,
    });
    addCollider(zone, inside, FINISH.generic);
  }
}
