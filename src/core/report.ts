import * as z from 'zod';

export const SECURITY_CATEGORIES = [
  'secret_leak',
  'injection',
  'auth_bypass',
  'data_exposure',
  'dependency_risk',
] as const;
const OTHER_CATEGORIES = ['data_loss', 'crash', 'wrong_result', 'design_violation', 'inaccuracy'] as const;

export const Category = z.enum([...SECURITY_CATEGORIES, ...OTHER_CATEGORIES]);
export type Category = z.infer<typeof Category>;

export const Severity = z.enum(['critical', 'high']);
export type Severity = z.infer<typeof Severity>;

const Line = z.number().int().min(1);
const Count = z.number().int().min(0);

export const Finding = z.object({
  id: z.string(),
  file: z.string(),
  line: Line,
  endLine: Line,
  severity: Severity,
  category: Category,
  title: z.string(),
  description: z.string(),
  quote: z.string(),
  suggestion: z.string(),
  source: z.enum(['rule', 'model']),
  /** The id of the rule that reported it. */
  rule: z.string().optional(),
  /** Such as "CWE-89". */
  cwe: z.string().optional(),
  /** From source to sink. */
  trace: z.array(z.object({ file: z.string(), line: Line, note: z.string() })).optional(),
  /** Set when the quote is removed code: its line in the old file. `line` is then where the code was. */
  removedLine: Line.optional(),
  /** The challenge call failed, so only one model call stands behind this finding. */
  unchallenged: z.boolean().optional(),
  /** The exact text that mends `line` to `endLine`. */
  replacement: z.string().optional(),
  /** Those lines as they were reviewed. It comes with `replacement`. */
  replaced: z.string().optional(),
  /** The quote with the lines around it, masked. Numbered as in the old file when `removedLine` is set. */
  frame: z.object({ firstLine: Line, lines: z.array(z.string()) }).optional(),
});
export type Finding = z.infer<typeof Finding>;

/** The part of a finding that a list of earlier ones shows. */
export const Headline = Finding.pick({ id: true, file: true, line: true, severity: true, title: true }).extend(
  Finding.pick({ category: true, rule: true, cwe: true }).partial().shape,
);
export type Headline = z.infer<typeof Headline>;

/** A place and one line about it. */
export const Remark = Finding.pick({ file: true, line: true, title: true });
export type Remark = z.infer<typeof Remark>;

export const FileStatus = z.object({
  path: z.string(),
  status: z.enum(['reviewed', 'cached', 'inert', 'skipped', 'unreviewed']),
  why: z.string().optional(),
});
export type FileStatus = z.infer<typeof FileStatus>;

export const Usage = z.object({
  calls: Count,
  inputTokens: Count,
  outputTokens: Count,
  costUsd: z.number().nullable(),
});
export type Usage = z.infer<typeof Usage>;

/** Something that a model claimed and that checking removed. */
export const Dropped = z.object({ file: z.string(), line: Count, title: z.string(), reason: z.string() });
export type Dropped = z.infer<typeof Dropped>;

export const DryRun = z.object({
  /** The first call of each look at a pack, exactly as it would be sent. */
  requests: z.array(z.object({ system: z.string(), user: z.string(), tokens: Count })),
  inputTokens: Count,
  costUsd: z.number().nullable(),
});
export type DryRun = z.infer<typeof DryRun>;

export const Report = z.object({
  verdict: z.enum(['pass', 'fail', 'incomplete']),
  approved: z.boolean(),
  pending: z.boolean(),
  path: z.enum(['ai', 'deterministic']),
  reason: z.string(),
  findings: z.array(Finding),
  stillOpen: z.array(Headline),
  fixed: z.array(Headline),
  /** True, but below the bar. They never affect the verdict. */
  minor: z.array(Remark),
  /** Open findings of the session in files that this review did not cover. They do not affect its verdict. */
  openElsewhere: z.array(Headline),
  metadata: z.object({
    analyzedAt: z.string(),
    model: z.string().optional(),
    filesChanged: z.array(z.string()),
    tokenCostSaved: z.boolean(),
    files: z.array(FileStatus),
    usage: Usage,
    /** Set when the review is incomplete, which a verdict of `fail` does not show. */
    hasGaps: z.boolean().optional(),
    dismissed: Count,
    dropped: z.array(Dropped),
    /** Unsure results of the rules that no model weighed. They never affect the verdict. */
    leads: z.array(Remark.extend({ rule: z.string().optional() })),
    /** Failures of the model or another service. Any entry makes an MCP result an error. */
    errors: z.array(z.string()),
    notes: z.array(z.string()),
    dryRun: DryRun.optional(),
  }),
});
export type Report = z.infer<typeof Report>;
