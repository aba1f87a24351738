// The limit on a voxel grid that the addon and the scenarios share.

/** The most cells along one axis. Chosen by hand: a larger level uses several grids. */
export const MOST_CELLS_ALONG = 4096;
