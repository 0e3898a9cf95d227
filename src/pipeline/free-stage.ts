import { isAbsolute } from 'node:path';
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
import { stateFinder, watched } from './consulted.ts';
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

/** What the free stage need not work out again for the same file. */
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
  /** The other files that `results` rest on, if any. */
  consulted: z.object({ extensions: z.array(z.string()), state: z.string() }).optional(),
});
type Kept = z.infer<typeof Kept>;

type Ruled = Pick<Kept, 'consulted'> & { results: NonNullable<Kept['results']> };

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
  readonly #stateOf?: ReturnType<typeof stateFinder>;
  #surveyors?: Surveyors | null;
  #unkeptCharacters = 0;

  constructor(private readonly means: Means) {
    const { files, revision, project } = means.subject;
    this.#unbegun = files.filter((file) => !file.unread).reverse();
    // A forge gives files one request at a time.
    if (revision && isAbsolute(project)) this.#stateOf = stateFinder(means.project, revision);
  }

  /** Files are asked for in the subject's order. In a large review, other threads start on those that come next. */
  async examine(file: SourceFile): Promise<Classified> {
    const { subject, options, project, cache, mask } = this.means;
    const { key, kept, surveying } = await this.#take(file);

    const own = { proof: kept?.proof };
    const decision = await triage(file, subject, options.focus, own);
    const surveyed = kept
      ? undefined
      : ((await surveying) ?? (await survey({ ...this.#requestFor(file), wantsSyntax: false })));
    const { after } = surveyed ? project.sides(file) : {};
    if (after) after.knownSyntax = () => surveyed?.syntax;
    const holding = kept && (await this.#resultsIfHolding(kept));
    const { results, consulted } =
      holding ?? (surveyed?.results ? { results: surveyed.results } : await this.#lookBeyond(file));
    if (!holding && file.kind === 'text' && !options.dryRun) {
      const telling = results.filter(({ findings, leads, note }) => findings.length || leads?.length || note);
      const canBeKept = surveyed?.results ?? consulted;
      await cache.set({
        [key]: { ...own, consulted, results: canBeKept && telling.map((result) => masked(result, mask)) },
      });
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

  async #resultsIfHolding({ results, consulted }: Kept): Promise<Ruled | undefined> {
    const holds = !consulted || consulted.state === (await this.#stateOf?.(consulted.extensions));
    return results && holds ? { results, consulted } : undefined;
  }

  /** Runs the rules with the project in reach. */
  async #lookBeyond(file: SourceFile): Promise<Ruled> {
    const { config, revision } = this.means.subject;
    const asked = new Set<string>();
    const results = await applyRules(file, config, revision && watched(revision, asked));
    const extensions = [...asked];
    return { results, consulted: this.#stateOf && { extensions, state: await this.#stateOf(extensions) } };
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

function masked({ findings, leads, ...rest }: Ruled['results'][number], mask: (text: string) => string) {
  const withNote = <Item extends { note: string }>(item: Item) => ({ ...item, note: mask(item.note) });
  const claims = findings.map((claim) => ({
    ...claim,
    title: mask(claim.title),
    description: mask(claim.description),
    trace: claim.trace?.map(withNote),
  }));
  return { ...rest, findings: claims, leads: leads?.map(withNote) };
}
