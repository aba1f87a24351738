import { Color, type Node, Node3D, register, type Signal } from "godot";

export class Door extends Node3D {
  speed = 1;
  tint = Color.WHITE;
  partner?: Node;
  frames = 0;
  motto?: string;
  twins: Door[] = [];
  notified: number[] = [];
  declare swung: Signal<[isOpen: boolean]>;

  constructor(readonly label = "unlabelled") {
    super();
  }

  swing(isOpen = true): string {
    this.swung.emit(isOpen);
    return "swings";
  }

  override _process(): void {
    this.frames++;
  }

  override _notification(what: number): void {
    this.notified.push(what);
  }
}
register(Door, {
  properties: {
    speed: { type: "float", range: "0,10" },
    tint: { type: "Color" },
    twins: { type: { array: "Door" } },
    motto: { type: "String" },
    partner: { type: { object: "Node" } },
  },
  methods: { swing: { parameters: [{ name: "is_open", type: "bool", default: true }], result: "String" } },
  signals: { swung: { parameters: [{ name: "is_open", type: "bool" }] } },
});

export class SlidingDoor extends Door {
  override swing(isOpen = true): string {
    return `${super.swing(isOpen)} sideways`;
  }
}
register(SlidingDoor);
