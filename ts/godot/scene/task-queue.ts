// A queue of tasks that are spread over frames.
import type { Pending } from "../../acoustics/kernels.ts";
import { reportError } from "../../bindings/log.ts";

/** It yields where it can stop, and yields "waiting" where it cannot go on in this frame. */
export type Task<Result = void> = Generator<"waiting" | undefined, Result, undefined>;

export function* resultOf<Result>(pending: Pending<Result>): Task<Result> {
  for (;;) {
    const result = pending();
    if (result !== undefined) return result;
    yield "waiting";
  }
}

/** Returns whether it is over, as one that throws is. */
function advance(task: Task, hasTime: () => boolean): boolean {
  try {
    let step = task.next();
    while (!step.done && step.value !== "waiting" && hasTime()) step = task.next();
    return step.done ?? false;
  } catch (error) {
    reportError(error);
    return true;
  }
}

/** One task for each subject, first come first served. */
export class TaskQueue<Subject> {
  private readonly queued = new Map<Subject, { task?: Task; isAskedAgain: boolean }>();

  /** A task whose subject is no longer `isThere` is dropped, since it may hold what has been freed. */
  constructor(
    private readonly begin: (subject: Subject) => Task,
    private readonly isThere?: (subject: Subject) => boolean,
  ) {}

  get size(): number {
    return this.queued.size;
  }

  /** One that is under way is finished first: a subject that keeps changing must still get somewhere. */
  add(subject: Subject): void {
    const job = this.queued.get(subject);
    if (job) job.isAskedAgain = job.task !== undefined;
    else this.queued.set(subject, { isAskedAgain: false });
  }

  cancel(subject: Subject): void {
    this.queued.delete(subject);
  }

  /** For a subject that is there and has no task. It takes at least one step now, and is queued only if it needs more. */
  start(subject: Subject, hasTime: () => boolean): void {
    const task = this.begin(subject);
    if (!advance(task, hasTime)) this.queued.set(subject, { task, isAskedAgain: this.queued.has(subject) });
  }

  /** It takes at least one step. */
  run(hasTime: () => boolean): void {
    if (this.queued.size === 0) return;
    for (const [subject, job] of this.queued) {
      if (this.isThere?.(subject) === false) {
        this.queued.delete(subject);
      } else {
        job.task ??= this.begin(subject);
        if (advance(job.task, hasTime) && this.queued.delete(subject) && job.isAskedAgain) this.add(subject);
      }
      if (!hasTime()) return;
    }
  }
}
