import * as z from 'zod';
import { stands } from '../core/claim.ts';
import { digest } from '../core/digest.ts';
import { memoize, once } from '../core/memoize.ts';
import { pace } from '../core/pace.ts';
import type { SourceFile } from '../core/subject.ts';
import { versionOf } from '../ledger/entry.ts';
import type { Guideline } from '../project/guidelines.ts';
import type { Project } from '../project/project.ts';
import type { Cache } from '../store/cache.ts';
import { Answer, type Answers } from './answer.ts';
import { Difference, linesToKeep } from './difference.ts';
import { Receipt, receiptFor, receiptHolds } from './receipt.ts';
import type { Unit } from './unit.ts';

/** Enough to go back and forth between a few branches for free. */
const MOST_VERSIONS = 3;
const UNITS_OF_A_HUGE_FILE = 1000;

/** One version of a file as a model read it. */
const Reading = z.object({
  version: z.string(),
  /** Masked. */
  text: z.string(),
  /** By their units' digests. */
  answers: z.record(z.string(), Answer),
  /** From the version before, and the digests of the units that it was cut into. */
  difference: Difference.optional(),
  differenceUnits: z.array(z.string()),
  /** The key of the list of files that were reviewed with it. */
  company: z.string(),
});
export type Reading = z.infer<typeof Reading>;

const Stored = z.array(Reading);
const Company = z.array(z.tuple([z.string(), z.string()]));

/** A file on its way to being read. */
export interface Planned {
  file: SourceFile;
  /** Where its readings are stored. */
  key: string;
  units: Unit[];
  /** A digest of what triage left of it. */
  left?: string;
  difference?: Difference;
  /** A lockfile's summary says all that changed, so its text need not be kept. */
  isSummarised?: boolean;
}

const receiptKey = (key: string) => `${key}r`;

/** What models have read of a review's files, in the cache. */
export class Readings {
  #answers: Answers = new Map();
  #files = new Map<SourceFile, Planned>();
  readonly #unstored = new Map<SourceFile, number>();
  #company = once(() => this.#storeCompany());

  constructor(
    private readonly cache: Cache,
    private readonly project: Project,
    /** A digest of the prompts, the instructions and the model. */
    private readonly asked: string,
    private readonly guidelinesOf: (path: string) => Promise<Guideline[]>,
  ) {}

  /** A reading stands for one path, changed from one base, under one set of instructions. */
  readonly keyOf = memoize(async ({ path, oldPath, change, before }: SourceFile): Promise<string> => {
    const base = [change === 'whole', oldPath, versionOf(before)];
    return digest(this.project.subject.project, path, base, this.asked, await this.guidelinesOf(path)).slice(0, 32);
  });

  /** The latest first. */
  async of(key: string): Promise<Reading[]> {
    return (await this.cache.get(key, Stored)) ?? [];
  }

  /** The receipt of a file's latest reading, if that is of the file as it stands. */
  async receiptOf(file: SourceFile, left: string): Promise<Receipt | undefined> {
    const receipt = await this.cache.get(receiptKey(await this.keyOf(file)), Receipt.nullable());
    const isCurrent = receipt?.version === versionOf(file.after) + left;
    return isCurrent && (await receiptHolds(receipt, this.project)) ? receipt : undefined;
  }

  /** The path and key of each file in a company. */
  readonly membersOf = memoize(async (company: string) => (await this.cache.get(company, Company)) ?? []);

  readonly #snapshot = once(() => {
    const { mode, files } = this.project.subject;
    const versions = files.map(({ path, before, after }) => [path, versionOf(before), versionOf(after)]);
    return digest('snapshot', this.asked, mode, versions);
  });

  /** Whether a finished review has had these very files, in these very versions. */
  readonly isRepeat = once(async () => Boolean(await this.cache.get(this.#snapshot(), z.boolean())));

  /** Called once every unit has been read. */
  async markFinished(): Promise<void> {
    if (!(await this.isRepeat())) await this.cache.set({ [this.#snapshot()]: true });
  }

  /** Says which files are being read now, before any answer is kept. */
  begin(files: Planned[], reused: Answers): void {
    this.#files = new Map(files.map((planned) => [planned.file, planned]));
    this.#answers = new Map(reused);
    if (files.some(({ file }) => !this.project.file(file.path))) this.#company = once(() => this.#storeCompany());
  }

  async keep(answers: Answers): Promise<void> {
    for (const [unit, answer] of answers) {
      this.#answers.set(unit, answer);
      this.#unstored.set(unit.file, (this.#unstored.get(unit.file) ?? 0) + 1);
    }
    // A reading is written whole, which for a huge file must not happen after every call.
    for (const [file, count] of this.#unstored) {
      const { length = 0 } = this.#files.get(file)?.units ?? {};
      if (length < UNITS_OF_A_HUGE_FILE || count >= length / 4) await this.store(file);
    }
  }

  /** Stores what `keep` has held back. */
  async flush(): Promise<void> {
    for (const file of this.#unstored.keys()) await this.store(file);
  }

  /** Makes the file's present version its latest reading. */
  async store(file: SourceFile): Promise<void> {
    this.#unstored.delete(file);
    await pace();
    const planned = this.#files.get(file);
    if (!planned) return;
    const { key, units, left, difference, isSummarised } = planned;
    const [company, earlier] = [await this.#company(), await this.of(key)];
    const answered = units.flatMap((unit) => {
      const answer = this.#answers.get(unit);
      return answer ? [[unit.digest, { ...answer, ownDigest: unit.ownDigest }] as const] : [];
    });
    const reading: Reading = {
      version: versionOf(file.after),
      text: isSummarised ? '' : linesToKeep(this.project.sides(file).after).join('\n'),
      answers: Object.fromEntries(answered),
      difference,
      differenceUnits: units.filter((unit) => unit.sinceLastRead).map((unit) => unit.digest),
      company,
    };
    const clean = left === undefined ? undefined : receiptFor(units, this.#answers);
    const hasSecrets = [file.path, file.oldPath ?? ''].some((path) => this.project.masker.learnedFrom(path));
    await this.cache.set({
      [key]: [reading, ...earlier.filter(({ version }) => version !== reading.version)].slice(0, MOST_VERSIONS),
      [receiptKey(key)]: clean
        ? ({ ...clean, version: reading.version + left, hasSecrets, company } satisfies Receipt)
        : null,
    });
  }

  async #storeCompany(): Promise<string> {
    const members = new Map<string, string>();
    for (const file of this.project.subject.files) if (!file.unread) members.set(file.path, await this.keyOf(file));
    for (const { file, key } of this.#files.values()) members.set(file.path, key);
    const key = digest('company', [...members]);
    if (!(await this.cache.get(key, z.unknown()))) await this.cache.set({ [key]: [...members] });
    return key;
  }
}

/** Whether a reading's difference is still unread, or has a claim that stands. */
export const isUnsettled = ({ answers, differenceUnits }: Reading): boolean =>
  differenceUnits.some((unit) => !answers[unit]?.looks || answers[unit].claims.some(stands));
