// What a worker can be asked to do.
import { castBatch } from "./batch.ts";
import { traceSky } from "./sky.ts";

export const TASKS = { batch: castBatch, sky: traceSky };

export type Kind = keyof typeof TASKS;
export type JobOf<Name extends Kind> = Parameters<(typeof TASKS)[Name]>[0];
export type ResultOf<Name extends Kind> = ReturnType<(typeof TASKS)[Name]>;
