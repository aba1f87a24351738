// Tells a game of bad triangles. A level may have thousands, so it hears of the first of each kind.
import type { Shape } from "../../acoustics/kernels.ts";
import { warnOnce } from "../../bindings/log.ts";
import { native } from "../../bindings/native.ts";
import { Flaws } from "../../shared/layouts.ts";

/** Most meshes have a few triangles with no area, which do no harm. Chosen by hand: less would warn of good meshes. */
const USUAL_SHARE_WITHOUT_AREA = 0.05;

export function warnOfFlaws(shape: Shape, owner: () => string): void {
  const count = (kind: number) => native.flawCount(shape, kind);
  const warn = (kind: keyof typeof Flaws, fault: string, cure: string) =>
    warnOnce(`${owner()}: ${fault}. ${cure}. Other meshes with this flaw are not named.`, `flaw ${kind}`);
  const some = (kind: number) => `${count(kind)} of its ${count(Flaws.given)} triangles`;
  if (count(Flaws.notFinite) > 0)
    warn("notFinite", `${some(Flaws.notFinite)} are not finite, and are left out`, "Mend or export the mesh again");
  if (count(Flaws.withoutArea) > USUAL_SHARE_WITHOUT_AREA * count(Flaws.given))
    warn("withoutArea", `${some(Flaws.withoutArea)} have no area, and are left out`, "Merge its doubled vertices");
  if (count(Flaws.flipped) > 0)
    warn(
      "flipped",
      "some of its triangles are flipped, so it is heard as sheets, not a solid",
      "Recalculate its normals",
    );
}
