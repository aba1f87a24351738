// Holds the parts of the demo together, and turns the keys that are not the player's own into changes to them.
import { Earshot, EarshotDebug3D, Engine, Input, type InputEvent, Node, Node3D, type SceneTree } from "godot";
import { AREAS } from "./areas/all.ts";
import type { Area } from "./areas/area.ts";
import { buildGrounds } from "./areas/grounds.ts";
import { sound } from "./audio/sound.ts";
import { contains } from "./building/boxes.ts";
import { Site } from "./building/site.ts";
import type { Action } from "./controls.ts";
import { add } from "./nodes.ts";
import { Player } from "./player/player.ts";
import { Hud } from "./ui/hud.ts";
import { PauseMenu } from "./ui/pause-menu.ts";
import { Weather } from "./weather/weather.ts";

const SLOW_TIME_SCALE = 0.35;

export class Game {
  readonly tree: SceneTree;
  readonly world: Node3D;
  readonly player: Player;
  readonly weather: Weather;
  readonly hud: Hud;
  readonly paths: EarshotDebug3D;
  private readonly menu: PauseMenu;
  private isMouseFree = false;

  private readonly commands: Partial<Record<Action, () => void>> = {
    flip: () => sound.flip(),
    slow: () => sound.setTimeScale(Engine.time_scale < 1 ? 1 : SLOW_TIME_SCALE),
    rain: () => this.weather.setRaining(!this.weather.isRaining),
    panel: () => this.hud.panel.set_visible(!this.hud.panel.visible),
    paths: () => this.paths.set_visible(!this.paths.visible),
    mouse: () => this.freeMouse(!this.isMouseFree),
    pause: () => this.setPaused(!this.tree.paused),
    ...Object.fromEntries(AREAS.map((area) => [`visit_${area.name}`, () => this.visit(area)])),
  };

  constructor(
    root: Node,
    private readonly takesMouse: boolean,
  ) {
    this.tree = root.get_tree();
    this.world = add(root, new Node3D(), { name: "World", process_mode: Node.PROCESS_MODE_PAUSABLE });
    sound.start(this.world);

    const site = new Site(this.world);
    for (const area of AREAS) area.build(site);
    buildGrounds(site);
    site.finish();

    this.weather = new Weather(site);
    this.player = add(this.world, new Player(), { waters: site.waters });
    this.paths = add(root, new EarshotDebug3D(), { visible: false, show_geometry: false });
    this.hud = new Hud(root);
    this.menu = new PauseMenu(root, { resume: () => this.setPaused(false), visit: (area) => this.visit(area) });
    this.visit(AREAS[0]);
  }

  update(seconds: number): void {
    const { eyes, isSubmerged, prompt } = this.player;
    const { x, y, z } = eyes.global_position;
    sound.setUnderwater(isSubmerged);
    this.weather.update(seconds, [x, y, z], isSubmerged);
    const place = AREAS.flatMap((area) => [...(area.parts ?? []), area]).find(({ bounds }) =>
      contains(bounds, [x, y, z]),
    );
    // The hint would cover the point where the paths meet.
    this.hud.show({
      place: this.paths.visible ? undefined : place,
      prompt,
      isStock: sound.isStock,
      isSlow: Engine.time_scale < 1,
    });
  }

  handle(event: InputEvent): void {
    if (!event.is_pressed() || event.is_echo()) return;
    for (const [action, command] of Object.entries(this.commands)) if (event.is_action(action)) command?.();
    if (this.isMouseFree && !this.tree.paused && event.is_action("shoot")) this.freeMouse(false);
  }

  private visit(area: Area): void {
    this.setPaused(false);
    this.player.placeAt(area.arrival.at, area.arrival.facing);
    this.weather.setRaining(area.isRainy ?? false);
    area.welcome?.(this.world);
    Earshot.notify_teleport();
  }

  private setPaused(isPaused: boolean): void {
    if (isPaused !== this.tree.paused) sound.emit("menu_select");
    this.tree.paused = isPaused;
    this.menu.setOpen(isPaused);
    this.freeMouse(isPaused);
  }

  private freeMouse(isFree: boolean): void {
    this.isMouseFree = isFree;
    this.player.hasMouse = !isFree;
    if (this.takesMouse) Input.mouse_mode = isFree ? Input.MOUSE_MODE_VISIBLE : Input.MOUSE_MODE_CAPTURED;
  }
}
