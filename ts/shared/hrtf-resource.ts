// What the addon and the command line must agree on about an `EarshotHrtf`.

/** Of the bytes that analysis/hrtf/pack.ts writes. */
export const HRTF_FORMAT_VERSION = 1;
