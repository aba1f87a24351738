// Lists the players and events that sound, or lately did, and sets the panel's choice.
import { HBoxContainer, type Node, type OptionButton } from "../../../bindings/generated/godot.ts";
import { ifAlive, labelOf } from "../../common/nodes.ts";
import type { DebugData } from "../debug-data.ts";
import { eventOf, type SoundSelection } from "../sound-selection.ts";
import { added, optionButton } from "../widgets.ts";

interface Entry {
  text: string;
  node: Node | null;
  event: string;
  seenAtSeconds: number;
}

/** A short sound must still be in the list by the time that it is opened. */
const REMEMBERED_SECONDS = 60;
const NEAREST: Entry = { text: "The nearest sound", node: null, event: "", seenAtSeconds: Infinity };

const keyOf = (node: Node | null, event: string) => `${node?.get_instance_id() ?? ""} ${event}`;

export class SourcePicker {
  readonly row: HBoxContainer;
  private readonly button: OptionButton;
  private readonly entries = new Map<string, Entry>();
  private listed = [NEAREST];

  constructor(
    parent: Node,
    private readonly selection: SoundSelection,
    onChosen: () => void,
  ) {
    this.row = added(parent, HBoxContainer.make());
    const choose = (index: number) => {
      const { node, event } = this.listed[index];
      Object.assign(selection, { node: ifAlive(node), event });
      onChosen();
    };
    this.button = added(this.row, optionButton([NEAREST.text], choose), "Source");
    this.button.set_stretch_ratio(4);
  }

  refresh({ all, seconds }: DebugData): void {
    const { selection, entries, button } = this;
    for (const { emitter } of all) {
      const event = eventOf(emitter);
      this.note(event ? null : ifAlive(emitter.node), event, seconds);
    }
    const chosen = this.note(selection.node, selection.event, seconds);
    for (const [key, { node, seenAtSeconds }] of entries)
      if (seconds - seenAtSeconds > REMEMBERED_SECONDS || (node && !ifAlive(node))) entries.delete(key);
    if (button.get_popup()?.is_visible()) return;
    const listed = [NEAREST, ...[...entries.values()].sort((a, b) => a.text.localeCompare(b.text))];
    if (listed.length !== this.listed.length || listed.some((entry, index) => entry !== this.listed[index])) {
      button.clear();
      for (const { text } of listed) button.add_item(text);
    }
    this.listed = listed;
    button.select(listed.indexOf(chosen));
  }

  private note(node: Node | null, event: string, seenAtSeconds: number): Entry {
    if (!node && !event) return NEAREST;
    const key = keyOf(node, event);
    const text = () => [node && labelOf(node).split("/").slice(-2).join("/"), event].filter(Boolean).join(": ");
    const entry = this.entries.get(key) ?? { text: text(), node, event, seenAtSeconds };
    entry.seenAtSeconds = seenAtSeconds;
    this.entries.set(key, entry);
    return entry;
  }
}
