// What one EarshotConvolution has told the audio thread, kept in step with Godot's device.

import type { Convolution } from "../../bindings/convolution-functions.ts";
import { AudioServer } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import { type ImpulseResponse, NO_RESPONSE } from "./response.ts";

export class MixerLink {
  private response = NO_RESPONSE;
  private mixRateHz?: number;

  constructor(private readonly convolution: Convolution) {
    this.update(0);
  }

  setResponse(response: ImpulseResponse): void {
    this.response = response;
    this.mixRateHz = AudioServer.get_mix_rate();
    native.setConvolutionResponse(this.convolution, response.left, response.right, response.rateHz, this.mixRateHz);
  }

  setLevels(dry: number, wet: number): void {
    native.setConvolutionLevels(this.convolution, dry, wet);
  }

  /** A new device may have another rate and other speakers. Movie Maker is one, and begins after the buses load. */
  update(elapsedSeconds: number): void {
    if (AudioServer.get_mix_rate() !== this.mixRateHz) this.setResponse(this.response);
    const speakerPairs = AudioServer.get_speaker_mode() + 1;
    native.updateConvolution(this.convolution, speakerPairs, elapsedSeconds);
  }
}
