/** Reports a job's way through a span, and ends the job when its process is stopping. */
import type { JobRun, Span } from '#platform';
import { sizeOf } from './span.js';

const reportEvery = 250;

export function progressReporter(job: JobRun, span: Span): (through: number) => Promise<void> {
  let reportedAt = performance.now();
  return async (through) => {
    job.signal.throwIfAborted();
    if (performance.now() - reportedAt < reportEvery) return;
    reportedAt = performance.now();
    await job.progress((through - span.first + 1) / sizeOf(span));
  };
}
