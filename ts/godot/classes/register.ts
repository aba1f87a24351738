// Registers Earshot's public classes with Godot.
import { registerClass } from "../../bindings/script-class.ts";
import { panelDeclaration } from "../debug/panel/declaration.ts";
import { EarshotPanel } from "../debug/panel/panel.ts";
import { EarshotDebug3D } from "../debug/view/debug-3d.ts";
import { debugDeclaration } from "../debug/view/declaration.ts";
import { EarshotAmbience } from "./ambience.ts";
import { ambienceDeclaration } from "./ambience-declaration.ts";
import { registerBankClasses } from "./bank-classes.ts";
import { convolutionDeclaration, EarshotConvolution } from "./convolution.ts";
import { EarshotFootsteps3D, footstepsDeclaration } from "./footsteps.ts";
import { EarshotHrtf, hrtfDeclaration } from "./hrtf.ts";
import { EarshotMaterial, materialDeclaration } from "./material.ts";
import { EarshotPlayer3D } from "./player.ts";
import { playerDeclaration } from "./player-declaration.ts";
import { EarshotPortal3D, EarshotRoom3D, portalDeclaration, roomDeclaration } from "./room-and-portal.ts";
import { Earshot } from "./singleton.ts";
import { singletonDeclaration } from "./singleton-declaration.ts";
import { EarshotVolumeOptions, volumeOptionsDeclaration } from "./volume-options.ts";
import { EarshotVoxels3D } from "./voxels.ts";
import { voxelsDeclaration } from "./voxels-declaration.ts";

/** The classes that a game can use. */
export function registerPublicClasses(): void {
  registerClass(EarshotMaterial, materialDeclaration);
  registerClass(EarshotHrtf, hrtfDeclaration);
  registerClass(EarshotPlayer3D, playerDeclaration);
  registerClass(EarshotAmbience, ambienceDeclaration);
  registerClass(EarshotVoxels3D, voxelsDeclaration);
  registerClass(EarshotRoom3D, roomDeclaration);
  registerClass(EarshotPortal3D, portalDeclaration);
  registerBankClasses();
  registerClass(EarshotFootsteps3D, footstepsDeclaration);
  registerClass(EarshotVolumeOptions, volumeOptionsDeclaration);
  registerClass(EarshotConvolution, convolutionDeclaration);
  registerClass(EarshotPanel, panelDeclaration);
  registerClass(EarshotDebug3D, debugDeclaration);
  registerClass(Earshot, singletonDeclaration);
}
