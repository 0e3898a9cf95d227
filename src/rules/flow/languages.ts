import type { LanguageName } from '../../syntax/languages.ts';
import { csharp } from './grammars/csharp.ts';
import { go } from './grammars/go.ts';
import { java } from './grammars/java.ts';
import { javascript } from './grammars/javascript.ts';
import { php } from './grammars/php.ts';
import { python } from './grammars/python.ts';
import { ruby } from './grammars/ruby.ts';
import type { Grammar } from './grammars/syntax.ts';
import { csharp as csharpTables } from './tables/csharp.ts';
import { go as goTables } from './tables/go.ts';
import { java as javaTables } from './tables/java.ts';
import { javascript as javascriptTables } from './tables/javascript.ts';
import { php as phpTables } from './tables/php.ts';
import { python as pythonTables } from './tables/python.ts';
import { ruby as rubyTables } from './tables/ruby.ts';
import type { Table } from './tables/table.ts';

export interface FlowLanguage {
  title: string;
  grammar: Grammar;
  tables: Table[];
}

export const FLOW_LANGUAGES: Partial<Record<LanguageName, FlowLanguage>> = {
  javascript: { title: 'JavaScript (with TypeScript)', grammar: javascript, tables: javascriptTables },
  python: { title: 'Python', grammar: python, tables: pythonTables },
  go: { title: 'Go', grammar: go, tables: goTables },
  java: { title: 'Java', grammar: java, tables: javaTables },
  php: { title: 'PHP', grammar: php, tables: phpTables },
  ruby: { title: 'Ruby', grammar: ruby, tables: rubyTables },
  csharp: { title: 'C#', grammar: csharp, tables: csharpTables },
};
