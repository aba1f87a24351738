/** The most cells that a voxel grid may have along one axis, in a game and in a scenario. */
export const MOST_CELLS_ALONG = 4096;
