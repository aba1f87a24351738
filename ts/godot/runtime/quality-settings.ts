// Works out each quality setting: the value that the game has pinned, or else the governor's.
import type { BackendChoice } from "../../acoustics/gpu/backend.ts";
import { Governor, type Quality, TIERS, type Tier, USUAL_TAPS } from "../../acoustics/scheduler/quality.ts";
import { RenderingDevice, RenderingServer } from "../../bindings/generated/godot.ts";
import { type Mix, native } from "../../bindings/native.ts";
import { AudioLoad } from "../../shared/layouts.ts";
import { AUTOMATIC, type SettingName, type Settings } from "../../shared/settings-table.ts";
import { frameBudget } from "./frame-budget.ts";

const UNLIMITED = 2 ** 30;
/**
 * For one GPU job. A software device, and Movie Maker, may take their time. Chosen by hand: less gives up on a busy
 * GPU, and more stalls for longer on a hung one.
 */
const DEVICE_TIMEOUT_MS = { hardware: 1000, software: 30_000 };

const pinned = (value: number, otherwise: number) => (value === AUTOMATIC ? otherwise : value);

export function backendChoiceOf({ backend }: Settings): BackendChoice {
  const onCpu = (reason: string): BackendChoice => ({ backend: "cpu", reason });
  if (backend === "cpu") return onCpu("the setting asks for the CPU");
  // Godot aborts the game when a device is lost, and the shaders' load on a real one is not known.
  if (backend === "auto") return onCpu("auto is the CPU until the shaders have been measured on a GPU");
  if (!RenderingServer.get_rendering_device()) {
    const isCompatibility = RenderingServer.get_current_rendering_method() === "gl_compatibility";
    return onCpu(
      isCompatibility ? "the Compatibility renderer has no compute shaders" : "there is no rendering device",
    );
  }
  const type = RenderingServer.get_video_adapter_type();
  const isHardware =
    type === RenderingDevice.DEVICE_TYPE_DISCRETE_GPU || type === RenderingDevice.DEVICE_TYPE_INTEGRATED_GPU;
  const timeoutMs = isHardware && !frameBudget.isRepeatable ? DEVICE_TIMEOUT_MS.hardware : DEVICE_TIMEOUT_MS.software;
  return { backend: "gpu", timeoutMs, waitsForStart: frameBudget.isRepeatable };
}

export class QualitySettings {
  private readonly governor = new Governor();
  private readonly load = new Float64Array(AudioLoad.size);

  tierOf({ tier }: Settings): Tier {
    return tier !== "auto" ? tier : frameBudget.isLockstep ? "high" : this.governor.tier;
  }

  qualityOf(settings: Settings): Quality {
    const tier = TIERS[this.tierOf(settings)];
    return {
      rayShare: Math.max(pinned(settings.ray_percent, 100 * tier.rayShare), 1) / 100,
      tickHz: Math.max(pinned(settings.tick_hz, tier.tickHz), 1),
      sourcesPerTick: Math.max(pinned(settings.sources_per_tick, tier.sourcesPerTick), 1),
    };
  }

  /**
   * The audio governor runs on the audio thread. It never goes over a pinned quality setting, and rests while both are.
   */
  setBudget(mix: Mix, { taps, hrirs, audio_budget_percent: percent }: Settings): void {
    const isGoverned = !frameBudget.isRepeatable && (taps === AUTOMATIC || hrirs === AUTOMATIC);
    native.setMixBudget(mix, pinned(taps, USUAL_TAPS), pinned(hrirs, UNLIMITED), isGoverned ? percent / 100 : 0);
  }

  /** After each tick. Returns whether the tier has changed. */
  observe(mix: Mix, { tier }: Settings, seconds: number, tickMs: number): boolean {
    // What a pinned tier costs says nothing of the governor's own.
    if (tier !== "auto" || frameBudget.isLockstep) return false;
    const before = this.governor.tier;
    native.reportLoad(mix, this.load);
    const hasAudioPressure = !frameBudget.isRepeatable && this.load[AudioLoad.load] > 1;
    this.governor.observe({ seconds, tickMs, hasAudioPressure });
    return this.governor.tier !== before;
  }

  /** By the name of each quality setting's setting. The audio governor's choices show as what is in use. */
  inForce(mix: Mix, settings: Settings): Partial<Record<SettingName, number>> {
    const { rayShare, tickHz, sourcesPerTick } = this.qualityOf(settings);
    const { taps, hrirs } = this.statistics(mix, settings);
    return { ray_percent: Math.round(100 * rayShare), tick_hz: tickHz, sources_per_tick: sourcesPerTick, taps, hrirs };
  }

  statistics(mix: Mix, settings: Settings) {
    const { load } = this;
    native.reportLoad(mix, load);
    return {
      tier: this.tierOf(settings),
      tier_changes: this.governor.changes,
      audio_load: load[AudioLoad.load],
      blocks: load[AudioLoad.blocks],
      late_blocks: load[AudioLoad.lateBlocks],
      taps: load[AudioLoad.taps],
      hrirs: load[AudioLoad.hrirs],
      is_shedding: load[AudioLoad.isShedding] === 1,
    };
  }
}
