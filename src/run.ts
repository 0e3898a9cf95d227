import { buildReport } from './build-report.ts';
import { graph } from './graph.ts';
import type { Subject } from './input/subject.ts';
import { Job } from './job.ts';
import { recordDelivery } from './ledger/deliver.ts';
import { reconcile } from './ledger/reconcile.ts';
import { traced } from './model/tracing.ts';
import type { ReviewOptions, RunningReview } from './request.ts';

/** Packs that are being prepared or answered at once. It bounds memory; the model client bounds the calls. */
const MOST_PACKS_AT_ONCE = 32;

export function run(subject: Subject, options: ReviewOptions): RunningReview {
  const job = new Job(subject, options);
  let result: Awaited<ReturnType<typeof graph.invoke>> | undefined;
  const finished = traced(options.settings, job.mask, async (config) => {
    result = await graph.invoke({ job }, { ...config, signal: options.signal, maxConcurrency: MOST_PACKS_AT_ONCE });
  });

  return {
    finished,
    async deliver() {
      const final = result;
      const outcome = final?.outcome ?? (await reconcile(job));
      const notes = job.notes.size;
      const sorted = await recordDelivery(job, outcome);
      // The graph's report stands unless the ledger had something to add.
      const stands = final && options.sessionId === undefined && job.notes.size === notes;
      return stands ? final.report : buildReport(job, outcome, sorted, !final);
    },
  };
}
