// The bundle loads before Godot's servers, and most objects crash Godot if they are made without them.

let isLoaded = false;

export const isLoading = (): boolean => !isLoaded;

export function endLoading(): void {
  isLoaded = true;
}

export function refuseWhileLoading(what: string): void {
  if (!isLoaded)
    throw new Error(`${what} comes before Godot has started. Do it in _ready, and not as the bundle loads.`);
}
