// The addon's simulation script, which goes wrong at certain speeds of sound.
import "../../ts/godot/simulation-main.ts";
import type { TickRequest } from "../../ts/acoustics/simulation.ts";
import { native, setHooks } from "../../ts/bindings/native.ts";

const { tick } = (globalThis as unknown as { hooks: { tick(request: TickRequest<unknown>): unknown } }).hooks;

function spin(milliseconds: number): void {
  for (const start = native.milliseconds(); native.milliseconds() - start < milliseconds; );
}

setHooks({
  tick(request: TickRequest<unknown>) {
    const { speedOfSound } = request.gameState.conditions;
    if (speedOfSound === 344) spin(2000);
    if (speedOfSound === 345) throw new Error("failed in a tick");
    if (speedOfSound === 346) spin(Infinity);
    return tick(request);
  },
});
