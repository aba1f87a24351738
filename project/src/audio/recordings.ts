import { type AudioStream, ResourceLoader } from "godot";
import { cached } from "../nodes.ts";

export const SOUNDS_FOLDER = "res://sounds";

export const streamAt = cached((path: string) => ResourceLoader.load(path) as AudioStream);

export const recording = (name: string) => streamAt(`${SOUNDS_FOLDER}/built/${name}.wav`);
