/** The version of an `EarshotHrtf` resource. tools/build/hrtf.ts describes its data. */
export const HRTF_FORMAT_VERSION = 1;
