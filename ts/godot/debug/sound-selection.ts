// Which sounds a debug tool looks at.

import type { Node } from "../../bindings/generated/godot.ts";
import { ifAlive } from "../common/nodes.ts";
import type { Emitter } from "../playback/sound.ts";

/** Stands for the event of a sound that has neither an event nor a node. */
const PLAYED_AT_A_POINT = "Earshot.play";

export const eventOf = ({ event, node }: Emitter) => event ?? (node ? "" : PLAYED_AT_A_POINT);

export class SoundSelection {
  event = "";
  private chosenNode: Node | null = null;

  /** A node that has been freed is no longer chosen. */
  get node(): Node | null {
    return ifAlive(this.chosenNode);
  }
  set node(node: Node | null) {
    this.chosenNode = node;
  }

  get isEmpty(): boolean {
    return !this.node && this.event === "";
  }

  /** An empty choice holds every sound. */
  includes(emitter: Emitter): boolean {
    const { node } = this;
    if (this.event !== "" && this.event !== eventOf(emitter)) return false;
    const own = node && ifAlive(emitter.node);
    return !node || (own !== null && (own.get_instance_id() === node.get_instance_id() || node.is_ancestor_of(own)));
  }
}

/** Of the panel that is in the tree, shown or not. */
export const panels: { selection?: SoundSelection } = {};

/** Gives a script class the properties below. */
// biome-ignore lint/suspicious/noExplicitAny: TypeScript asks just this of a mixin's base.
export function withSelection<Base extends new (...values: any[]) => object>(base: Base) {
  return class extends base {
    readonly selection = new SoundSelection();

    get source(): Node | null {
      return this.selection.node;
    }
    set source(node: Node | null) {
      this.selection.node = node;
    }

    get event(): string {
      return this.selection.event;
    }
    set event(name: string) {
      this.selection.event = name;
    }
  };
}

export const SELECTION_PROPERTIES = {
  source: {
    type: { object: "Node" },
    doc: "Only the sounds of this node and of those under it: players, adopted players, and events that follow it.",
  },
  event: {
    type: "String",
    doc: `Only the sounds of this event. Those of \`Earshot.play\` count as the event \`${PLAYED_AT_A_POINT}\`.`,
  },
} as const;
