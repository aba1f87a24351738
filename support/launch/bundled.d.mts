/** The path of an up-to-date bundle of a TypeScript entry point, which is given relative to the repository. */
export function bundled(entry: string): Promise<string>;

/** The files that esbuild read, relative to the repository. */
export function inputsOf(metafile: { inputs: object }): string[];
