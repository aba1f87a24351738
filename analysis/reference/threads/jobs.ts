// What a worker can be asked to do.
import { traceBatch } from "../batch.ts";
import { traceSky } from "../sky.ts";

export const TASKS = { batch: traceBatch, sky: traceSky };

export type TaskName = keyof typeof TASKS;
export type JobOf<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type ResultOf<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;
