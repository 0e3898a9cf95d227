import * as z from 'zod';
import { inEmptyFolder, timed } from '../support/programs.ts';
import type { Trial } from './baselines.ts';
import type { Exchange } from './proxy.ts';
import { Claim, Findings, type Outcome, tryParse } from './results.ts';

const A_DAY_IN_SECONDS = '86400';

/** Only what is scored, so that builds of different ages can be compared. */
const Remark = Claim.partial({ description: true });
const Report = z.object({
  findings: z.array(Claim),
  minor: z.array(Remark).default([]),
  metadata: z.object({ dropped: z.array(Remark), errors: z.array(z.string()) }),
});

/** Reviews the change with a built command line, in a clean environment. `exchanges` fills as the review runs. */
export async function coldreadArm(trial: Trial, command: string[], exchanges: Exchange[]): Promise<Outcome> {
  const { stdout, stderr } = await inEmptyFolder((home) => review(trial, command, home));
  const report = tryParse(stdout, Report);
  if (!report) throw new Error(`No report: ${stderr}`);
  const { errors, dropped } = report.metadata;
  // A review that did not finish must be run again, not scored as a miss.
  if (errors.length > 0) throw new Error(errors.join('; '));

  // A report keeps only the title of what it sorts out. The judge also needs the finder's description.
  const claimed = exchanges.flatMap(({ answer }) => tryParse(answer, Findings)?.findings ?? []);
  const described = (remark: z.infer<typeof Remark>): Claim => {
    const sameTitle = claimed.filter(({ title }) => title === remark.title);
    const original = sameTitle.findLast(({ file }) => file === remark.file) ?? sameTitle.at(-1);
    return { description: original?.description ?? '', ...remark };
  };
  return { findings: report.findings, minor: report.minor.map(described), dropped: dropped.map(described) };
}

function review({ repository, base, head, model, url }: Trial, command: string[], home: string) {
  const env = {
    HOME: home,
    COLDREAD_HOME: home,
    COLDREAD_BASE_URL: url,
    COLDREAD_MODEL: model,
    COLDREAD_TIMEOUT_SECONDS: A_DAY_IN_SECONDS,
  };
  return timed({
    command: [process.execPath, ...command, `${base}..${head}`, '--format', 'json'],
    cwd: repository,
    env,
  });
}
