// Every key, once: the input map and the menu's list both come from here.
import { InputEventKey, InputEventMouseButton, InputMap, MouseButton, OS } from "godot";
import { AREAS, keyOfArea } from "./areas/all.ts";

export const CONTROLS = {
  forward: { keys: ["W", "Up"], does: "Forward" },
  left: { keys: ["A", "Left"], does: "Left" },
  back: { keys: ["S", "Down"], does: "Back" },
  right: { keys: ["D", "Right"], does: "Right" },
  sprint: { keys: ["Shift"], does: "Sprint" },
  crouch: { keys: ["C", "Ctrl"], does: "Crouch, dive" },
  jump: { keys: ["Space"], does: "Jump, swim up" },
  shoot: { keys: ["Left click"], does: "Shoot, dig" },
  throw: { keys: ["Right click", "Q"], does: "Throw a ball" },
  shout: { keys: ["F"], does: "Shout" },
  use: { keys: ["E"], does: "Doors, windows, the bell" },
  flip: { keys: ["Tab"], does: "Earshot or stock audio" },
  slow: { keys: ["T"], does: "Slow time" },
  rain: { keys: ["R"], does: "Rain" },
  panel: { keys: ["F2"], does: "Meters and switches" },
  paths: { keys: ["F3"], does: "Draw the sound's paths" },
  mouse: { keys: ["M"], does: "Free the mouse" },
  pause: { keys: ["Escape"], does: "Pause" },
};

export type Action = keyof typeof CONTROLS | `visit_${string}`;

const BUTTONS: Record<string, number> = {
  "Left click": MouseButton.MOUSE_BUTTON_LEFT,
  "Right click": MouseButton.MOUSE_BUTTON_RIGHT,
};

function eventOf(key: string): InputEventKey | InputEventMouseButton {
  if (key in BUTTONS) return Object.assign(new InputEventMouseButton(), { button_index: BUTTONS[key] });
  return Object.assign(new InputEventKey(), { physical_keycode: OS.find_keycode_from_string(key) });
}

function define(action: string, keys: string[]): void {
  InputMap.add_action(action);
  for (const key of keys) InputMap.action_add_event(action, eventOf(key));
}

export function defineControls(): void {
  for (const [action, { keys }] of Object.entries(CONTROLS)) define(action, keys);
  for (const [index, { name }] of AREAS.entries()) define(`visit_${name}`, [keyOfArea(index)]);
}
