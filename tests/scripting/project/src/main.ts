import { Node, OS, register } from "godot";
import { useEngine } from "./engine.ts";
import { useFaults, useRefusedCalls } from "./faults.ts";
import { useMemory, useTime } from "./limits.ts";
import { useLines } from "./lines.ts";
import { useNodes } from "./nodes.ts";
import { useSound } from "./sound.ts";
import { useThreads } from "./threads.ts";

const CHECKS: Record<string, (main: Node) => Promise<void>> = {
  useEngine,
  useFaults,
  useLines,
  useRefusedCalls,
  useMemory,
  useTime,
  useNodes,
  useSound,
  useThreads,
};

class Runner extends Node {
  override async _ready() {
    try {
      for (const name of OS.get_cmdline_user_args()) await CHECKS[name](this);
    } finally {
      this.get_tree().quit();
    }
  }
}
register(Runner);
