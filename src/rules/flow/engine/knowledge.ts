import { common, OPERATIONS } from '../../../lang/flow/common.ts';
import { INJECTIONS, SOURCE_KINDS, type SourceKind } from '../../../lang/flow/kinds.ts';
import { matcher, type Matcher, type Names, type Sink, type Table } from '../../../lang/flow/table.ts';

export type Operation = keyof typeof OPERATIONS;

/** Finds the entries that match a name. Most names match none, which one pattern tells. */
export function indexed<Entry extends { names: Names }>(entries: Entry[], flags = 'i'): (names?: string[]) => Entry[] {
  const any = matcher(entries.map(({ names }) => names).join(' '), flags);
  const each = entries.map((entry) => ({ entry, matches: matcher(entry.names, flags) }));
  return (names) => (any(names) ? each.filter(({ matches }) => matches(names)).map(({ entry }) => entry) : []);
}

const sourcesOf = ({ sources = {}, requestText = '' }: Table): { kind: SourceKind; names: Names; isText?: true }[] => [
  ...SOURCE_KINDS.map((kind) => ({ kind, names: sources[kind] ?? '' })),
  { kind: 'request', names: requestText, isText: true },
];

const sinksOf = ({ firstArguments = {}, sinks = [] }: Table): Sink[] =>
  [...INJECTIONS.map((kind) => ({ kind, names: firstArguments[kind] ?? '' })), ...sinks].filter(({ names }) => names);

/** A language's tables, ready to be asked. */
export function compile(own: Table[]) {
  const tables = [...own, common];
  const merged = (list: (table: Table) => Names | undefined) => matcher(tables.map(list).join(' '));
  const operations = new Map<Operation, Matcher>();
  return {
    sources: indexed(tables.flatMap(sourcesOf), ''),
    sinks: indexed(tables.flatMap(sinksOf)),
    settings: indexed(tables.flatMap((table) => table.settings ?? [])),
    sanitizers: indexed(tables.flatMap((table) => table.sanitizers ?? [])),
    callbacks: indexed(tables.flatMap((table) => table.callbacks ?? [])),
    isRoute: merged((table) => table.routes),
    isCommand: merged((table) => table.commands),
    isAnnotation: merged((table) => table.annotations),
    isContext: merged((table) => table.contexts),
    isInjected: merged((table) => `${table.contexts ?? ''} ${table.injected ?? ''}`),
    passes: merged((table) => table.passes),
    normalises: merged((table) => table.normalisers),
    fills: merged((table) => table.fills),
    validates: merged((table) => table.validators),
    exits: merged((table) => table.exits),
    does(operation: Operation, names: string[]): boolean {
      const matches = operations.get(operation) ?? matcher(OPERATIONS[operation]);
      operations.set(operation, matches);
      return matches(names);
    },
  };
}

export type Knowledge = ReturnType<typeof compile>;
