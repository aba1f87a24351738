// A queue of tasks that are spread over frames.
import type { Pending } from "../../acoustics/kernels.ts";
import { attempt } from "../../bindings/log.ts";

/** It yields where it can stop, and yields "waiting" where it cannot go on in this frame. */
export type Task<Result = void> = Generator<"waiting" | undefined, Result, undefined>;

export function* resultOf<Result>(pending: Pending<Result>): Task<Result> {
  for (;;) {
    const result = pending();
    if (result !== undefined) return result;
    yield "waiting";
  }
}

/** One task for each subject, first come first served. */
export class TaskQueue<Subject> {
  private readonly queued = new Map<Subject, { task?: Task; isAskedAgain: boolean }>();

  constructor(private readonly begin: (subject: Subject) => Task) {}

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

  /** It takes at least one step. */
  run(hasTime: () => boolean): void {
    for (const [subject, job] of this.queued) {
      job.task ??= this.begin(subject);
      const { task } = job;
      // One that throws is over.
      let isDone = true;
      attempt(() => {
        let step = task.next();
        while (!step.done && step.value !== "waiting" && hasTime()) step = task.next();
        isDone = step.done ?? false;
      });
      if (isDone) this.queued.delete(subject);
      if (isDone && job.isAskedAgain) this.add(subject);
      if (!hasTime()) return;
    }
  }
}
