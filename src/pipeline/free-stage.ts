import * as z from 'zod';
import { Claim, type Lead } from '../core/claim.ts';
import { digest } from '../core/digest.ts';
import { pace } from '../core/pace.ts';
import type { SourceFile, Subject } from '../core/subject.ts';
import { BUILD } from '../core/version.ts';
import { versionOf } from '../ledger/entry.ts';
import type { Project } from '../project/project.ts';
import { applyRules } from '../rules/registry.ts';
import type { Cache } from '../store/cache.ts';
import type { Decision } from '../triage/decision.ts';
import { triage } from '../triage/triage.ts';
import type { ReviewOptions } from './request.ts';
import { startSurveyors, type Survey, survey, type Surveyors, type SurveyRequest } from './survey.ts';

/** A thread takes a fifth of a second to start. */
const CHARACTERS_WORTH_A_THREAD = 300_000;
/** More than a batch, so that other threads have work while this one talks to the model. */
const AHEAD = { files: 1000, characters: 8_000_000 };

const Edit = z.object({
  beforeStart: z.number(),
  beforeCount: z.number(),
  afterStart: z.number(),
  afterCount: z.number(),
});

/** What follows from a file alone. */
const Kept = z.object({
  /** Whether the rest of the project depends on what this proves inert is asked each time. */
  proof: z.object({ edits: z.array(Edit), why: z.string().optional() }).optional(),
  results: z
    .array(
      z.object({
        family: z.string(),
        findings: z.array(Claim),
        leads: z.array(z.object({ rule: z.string(), line: z.number(), note: z.string() })).optional(),
        note: z.string().optional(),
      }),
    )
    .optional(),
});
type Kept = z.infer<typeof Kept>;

/** What the free stage learned about a file. */
export interface Classified {
  decision: Decision;
  claims: Claim[];
  leads: Lead[];
  notes: string[];
  /** The families of rules that did not read all of it. */
  unfinished: string[];
}

interface Means {
  subject: Subject;
  options: ReviewOptions;
  project: Project;
  cache: Cache;
  mask: (text: string) => string;
  /** Files will be cut into units. */
  wantsSyntax: boolean;
}

interface Begun {
  key: string;
  characters: number;
  kept?: Kept;
  surveying?: Promise<Survey | undefined>;
}

/** Triage and the rules. Their results are kept by content, since parsing is most of a review's time. */
export class FreeStage {
  /** The files that have been looked up or handed to a thread, and not yet asked for. */
  readonly #begun = new Map<SourceFile, Begun>();
  readonly #unbegun: SourceFile[];
  #charactersAhead = 0;
  #surveyors?: Surveyors | null;
  #unkeptCharacters = 0;

  constructor(private readonly means: Means) {
    this.#unbegun = means.subject.files.filter((file) => !file.unread).reverse();
  }

  /** Files are asked for in the subject's order. In a large review, other threads start on those that come next. */
  async examine(file: SourceFile): Promise<Classified> {
    const { subject, options, project, cache, mask } = this.means;
    const { key, kept, surveying } = await this.#take(file);

    const own = { proof: kept?.proof };
    const decision = await triage(file, subject, options.focus, own);
    const found = kept ?? (await surveying) ?? (await survey({ ...this.#requestFor(file), wantsSyntax: false }));
    const results = found.results ?? (await applyRules(file, subject.config, subject.revision));
    const { after } = 'syntax' in found ? project.sides(file) : {};
    if (after && 'syntax' in found) after.knownSyntax = () => found.syntax;
    if (!kept && file.kind === 'text' && !options.dryRun) {
      const telling = found.results?.filter(({ findings, leads, note }) => findings.length || leads?.length || note);
      await cache.set({ [key]: { ...own, results: telling?.map((result) => masked(result, mask)) } });
    }

    const notes = results.flatMap(({ note }) => note ?? []);
    if (file.after?.lossy || file.before?.lossy)
      notes.push('some bytes could not be decoded; set "encoding" in .coldread.json');
    return {
      decision,
      claims: results.flatMap(({ findings }) => findings),
      leads: results.flatMap(({ leads }) => leads ?? []),
      notes,
      unfinished: results.flatMap(({ family, note }) => (note ? family : [])),
    };
  }

  stop(): void {
    this.#surveyors?.stop();
  }

  #requestFor(file: SourceFile): SurveyRequest {
    const { subject, wantsSyntax } = this.means;
    const config = { ...subject.config, dismissed: [] };
    return { file, config, hasProject: Boolean(subject.revision), wantsSyntax };
  }

  async #take(file: SourceFile): Promise<Begun> {
    const hasRoom = () => this.#begun.size < AHEAD.files && this.#charactersAhead < AHEAD.characters;
    for (let next; hasRoom() && (next = this.#unbegun.pop());) {
      await pace(this.means.options.signal);
      const begun = await this.#begin(next);
      this.#begun.set(next, begun);
      this.#charactersAhead += begun.characters;
    }
    const begun = this.#begun.get(file) ?? (await this.#begin(file));
    if (this.#begun.delete(file)) this.#charactersAhead -= begun.characters;
    return begun;
  }

  async #begin(file: SourceFile): Promise<Begun> {
    const { subject, options, cache } = this.means;
    const { before, after, beforeBytes: _old, afterBytes: _new, shownPath: _shown, ...facts } = file;
    const sides = [before, after].map((side) => [versionOf(side), side?.known, side?.mark, side?.lossy]);
    const key = digest(BUILD, facts, sides, options.focus, subject.config.rules, Boolean(subject.revision));
    const kept = file.kind === 'text' && !options.fresh ? await cache.get(key, Kept) : undefined;
    if (kept || file.kind !== 'text') return { key, kept, characters: 0 };
    const characters = (before?.text.length ?? 0) + (after?.text.length ?? 0);
    this.#unkeptCharacters += after?.text.length ?? 0;
    if (this.#surveyors === undefined && this.#unkeptCharacters > CHARACTERS_WORTH_A_THREAD)
      this.#surveyors = startSurveyors() ?? null;
    return { key, characters, surveying: this.#surveyors?.survey(this.#requestFor(file)) };
  }
}

function masked({ findings, leads, ...rest }: NonNullable<Kept['results']>[number], mask: (text: string) => string) {
  const withNote = <Item extends { note: string }>(item: Item) => ({ ...item, note: mask(item.note) });
  const claims = findings.map((claim) => ({
    ...claim,
    title: mask(claim.title),
    description: mask(claim.description),
    trace: claim.trace?.map(withNote),
  }));
  return { ...rest, findings: claims, leads: leads?.map(withNote) };
}
