import * as make from './expr.ts';
import type { Expr, FunctionExpr, Parameter } from './expr.ts';
import type { Form, Selector, Syntax } from './syntax.ts';

export const ignored: Form = (node) => make.block(node);
export const literal: Form = (node) => make.literal(node);
export const name: Form = (node) => make.name(node);
export const first: Form = (node) => node.part(0);
export const last: Form = (node) => node.part(-1);
export const list: Form = (node) => make.collection(node, node.parts());
export const spread: Form = (node) => ({ is: 'spread', at: node, value: node.part(0) });
export const index: Form = (node) => make.member(node, node.part(0), node.part(1));
export const returns: Form = (node) => ({ is: 'exit', at: node, returned: node.part(0) });
export const leaves: Form = (node) => make.block(node, [...node.parts(), { is: 'exit', at: node }]);
export const continues: Form = (node) => make.block(node, [...node.parts(), { is: 'exit', at: node, continues: true }]);
/** Code that may or may not run, such as a `catch`. */
export const maybe: Form = (node) => {
  const noCondition = make.block({ start: node.start, end: node.start, text: '', bare: '' });
  return make.branch(node, noCondition, make.block(node, node.parts()));
};
export const ternary: Form = (node) => make.branch(node, node.part(0), node.part(1), node.part(2));
/** Several values where the language allows several, and otherwise the one. */
export const tuple: Form = (node) => (node.children.length === 1 ? first(node) : list(node));

/** A bare word on the left of a dot or a colon is text, not a variable. */
export function key(node: Syntax, selector: Selector): Expr {
  const expr = node.part(selector);
  return expr.is === 'name' ? make.literal(expr.at, expr.name) : expr;
}

export const dotted: Form = (node) => make.member(node, node.part(0), key(node, -1));
export const keyed: Form = (node) => make.pair(node, key(node, 0), node.part(-1));
export const entry: Form = (node) => make.pair(node, node.part(0), node.part(-1));
/** An argument that may have a name. */
export const argument: Form = (node) => (node.child(0)?.field === 'name' ? keyed(node) : last(node));

export const argumentsOf = (node: Syntax): Expr[] => node.child('arguments')?.parts() ?? [];
export const call: Form = (node) => make.call(node, node.part(0), argumentsOf(node));

/** A call whose node holds its receiver and its method side by side. */
export function methodCall(receiver: string, method: string): Form {
  return (node) => {
    const callee = node.child(receiver) ? make.member(node, node.part(receiver), key(node, method)) : node.part(method);
    return make.call(node, callee, [...argumentsOf(node), ...node.parts(node.all('block'))]);
  };
}

/** A keyword that acts as a function, such as `echo`. */
export function builtin(word: string, args = (node: Syntax) => node.parts()): Form {
  return (node) => make.call(node, make.name(node, word), args(node));
}

/** A type's plain name: `*http.Request` and `List<String>` give `http.Request` and `List`. */
export const typeName = (text: string): string => /[A-Za-z_][\w.]*/.exec(text.replace(/^.*\\/, ''))?.[0] ?? '';

export const construction: Form = (node) => {
  const members = node.child('class_body')?.parts();
  const body: Expr[] = members
    ? [{ is: 'class', at: node, name: '', body: members }]
    : node.parts(node.all('initializer'));
  const created = make.call(node, make.name(node, typeName(node.textOf('type', 0))), argumentsOf(node));
  return make.block(node, [...body, created]);
};

export const cast: Form = (node) => ({
  is: 'assign',
  at: node,
  target: make.block(node),
  value: node.part(-1),
  type: node.textOf('type'),
});

/** A string, with or without values in it. */
export const template: Form = (node) => {
  const parts = node.children
    .filter(({ kind }) => !/_(?:start|end|quote)$/.test(kind))
    .map((child) => (/content|fragment|escape/.test(child.kind) ? make.literal(child) : child.lower()));
  const texts = parts.flatMap((part) => (part.is === 'literal' ? [part.text] : []));
  return texts.length === parts.length ? make.literal(node, texts.join('')) : { is: 'concat', at: node, parts };
};

export function symbolOf(node: Syntax): string {
  const between = node.file.text.slice(node.child(0)?.end, node.child(1)?.start ?? 0);
  return between.replace(/\\/g, '').trim();
}

export const binary: Form = (node) => make.operator(node, symbolOf(node), node.part(0), node.part(1));

export const unary: Form = (node) => {
  const symbol = node.file.text.slice(node.start, node.child(0)?.start).trim();
  if (symbol === '!' || symbol === 'not') return make.not(node, node.part(0));
  if (symbol === 'delete') return make.assign(node, node.part(0), make.literal(node, ''));
  if (['&', '*', '@', '<-'].includes(symbol)) return node.part(0);
  return make.call(node, make.name(node, symbol === 'typeof' ? symbol : 'Number'), [node.part(0)]);
};

/** Plain or compound, such as `+=`. */
export const assignment: Form = (node) => {
  const [target, value] = [node.part(0), node.part(-1)];
  const symbol = symbolOf(node).slice(0, -1);
  return make.assign(node, target, /^:?$/.test(symbol) ? value : make.operator(node, symbol, target, value));
};

export function declare(node: Syntax, target: Expr, value: Expr, type = node.textOf('type')): Expr {
  return { is: 'assign', at: node, target, value, type, declares: true };
}

/** An `if`, whose `else if` parts may be nested or listed. */
export const conditional: Form = (node) => {
  const arm = (part: Syntax, rest: Expr) =>
    make.branch(part, part.part('condition'), part.part('consequence', 'body'), rest);
  const otherwise = node
    .all('alternative')
    .reduceRight(
      (rest, part) => (/^el(?:se_)?if_clause$/.test(part.kind) ? arm(part, rest) : part.lower()),
      make.block(node),
    );
  return make.block(node, [...node.parts(node.all('initializer')), arm(node, otherwise)]);
};

/** A `switch`, as the chain of comparisons that it stands for. `labelsOf` finds nothing in the default case. */
export function choice(caseKinds: string[], labelsOf: (arm: Syntax) => Syntax[]): Form {
  return (node) => {
    const subject = node.part('value', 'condition', 'subject');
    const arms = (node.child('body') ?? node).all(...caseKinds).map((at) => {
      const labels = labelsOf(at);
      const body = make.block(at, at.parts(at.children.filter((child) => !labels.includes(child))));
      return { at, labels: at.parts(labels), body };
    });
    const chain = arms
      .filter(({ labels }) => labels.length > 0)
      .reduceRight(
        (rest, { at, labels, body }) =>
          make.branch(at, make.operator(at, 'in', subject, make.collection(at, labels)), body, rest),
        make.block(
          node,
          arms.flatMap(({ labels, body }) => (labels.length > 0 ? [] : [body])),
        ),
      );
    return make.block(node, [...node.parts(node.all('initializer')), subject, chain]);
  };
}

export function loop(target: Selector, over: Selector): Form {
  return (node) => ({
    is: 'loop',
    at: node,
    target: node.part(target),
    over: node.part(over),
    body: node.part('body'),
  });
}

function parametersOf(node: Syntax): Parameter[] {
  const type = node.textOf('type');
  const named = node.all('name', 'pattern', 'left');
  const whole = node.children.length === 0 || node.kind.endsWith('_pattern');
  const targets = named.length > 0 ? node.parts(named) : [whole ? node.lower() : node.part('variable_declarator', 0)];
  return targets.map((target) => ({ target: target.is === 'assign' ? target.target : target, type, at: node }));
}

const MARKS = ['decorator', 'modifiers', 'modifier', 'attribute_list', 'visibility_modifier', 'accessibility_modifier'];

export function callable(node: Syntax): FunctionExpr {
  const declared = node.child('parameters', 'parameter');
  const isSingle = declared && !/parameters|_list/.test(declared.kind);
  const body = node.part('body');
  const isStatements = /block|body|statement/.test(node.child('body')?.kind ?? 'block');
  return {
    is: 'function',
    at: node,
    name: node.textOf('name').replace(/^\W*$/, ''),
    parameters: (isSingle ? [declared] : (declared?.children ?? [])).flatMap(parametersOf),
    body: isStatements ? body : { is: 'exit', at: body.at, returned: body },
    marks: marksOf(node),
  };
}

const decoratorsBefore = ({ previous }: Syntax): Syntax[] =>
  previous?.kind === 'decorator' ? [...decoratorsBefore(previous), previous] : [];

const marksOf = (node: Syntax) => make.joinCode([...decoratorsBefore(node), ...node.all(...MARKS)]);

export const container: Form = (node) => ({
  is: 'class',
  at: node,
  name: node.textOf('name'),
  body: node.child('body')?.parts() ?? [],
  marks: marksOf(node),
});

/** The kinds that most grammars name alike. */
const USUAL: Record<string, Form> = {
  identifier: name,
  binary_expression: binary,
  'unary_expression update_expression': unary,
  ternary_expression: ternary,
  cast_expression: cast,
  object_creation_expression: construction,
  'assignment_expression augmented_assignment_expression': assignment,
  if_statement: conditional,
  'catch_clause while_statement for_statement': maybe,
  return_statement: returns,
  'throw_statement throw_expression': leaves,
  continue_statement: continues,
};

/** A grammar's forms, over the usual ones. One entry may serve several node kinds, separated by spaces. */
export function kinds(table: Record<string, Form>): Record<string, Form> {
  const entries = [USUAL, table].flatMap((forms) => Object.entries(forms));
  return Object.fromEntries(entries.flatMap(([key, form]) => key.split(' ').map((kind) => [kind, form])));
}
