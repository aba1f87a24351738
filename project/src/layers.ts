/** Bits of the physics layers. */
export const LAYER = { solid: 1, water: 2, player: 4, ball: 8, effectsReverb: 16, musicReverb: 32 };

/** Bits of the visual layers. Lamps cast no shadows, so those indoors are kept off what is outdoors. */
export const LIGHT_LAYER = { indoors: 1, outdoors: 2 };
