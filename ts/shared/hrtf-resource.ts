/** Of the bytes that analysis/hrtf/pack.ts writes. */
export const HRTF_FORMAT_VERSION = 1;
