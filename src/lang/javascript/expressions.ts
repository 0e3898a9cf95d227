import * as make from '../flow/expr.ts';
import * as form from '../flow/forms.ts';
import type { Form, Grammar, Syntax } from '../flow/syntax.ts';

function importsOf(node: Syntax, path: string): make.Expr[] {
  if (node.kind === 'identifier') return [make.imported(node, node.text, path)];
  if (node.kind !== 'import_specifier') return node.children.flatMap((child) => importsOf(child, path));
  return [make.imported(node, node.textOf(-1), `${path}.${node.textOf(0)}`)];
}

const imports: Form = (node) => {
  const source = (node.child('import_require_clause') ?? node).textOf('source');
  return make.block(node, importsOf(node, source.slice(1, -1)));
};

const exported: Form = (node) => {
  const target = make.member(node, make.name(node, 'exports'), make.literal(node, 'default'));
  return make.assign(node, target, node.part('declaration', 'value', 'export_clause'));
};

// A tagged template's function gets the values apart from the text, and binds or escapes them.
const call: Form = (node) =>
  node.child('template_string') ? make.block(node, [...node.parts(), make.block(node)]) : form.call(node);

const field: Form = (node) => form.declare(node, make.name(node, node.textOf('name', 'property')), node.part('value'));

export const javascript: Grammar = {
  isPublic: (name, marks, isMethod) => isMethod && !/^[_#]/.test(name) && !/private|protected/.test(marks),
  allArguments: 'arguments',
  surroundings: [
    ['class _ {', '}'],
    ['_ = {', '}'],
  ],
  forms: form.kinds({
    'this import': form.name,
    'number true false null undefined regex property_identifier private_property_identifier': form.literal,
    'string template_string': form.template,
    'type_annotation type_arguments interface_declaration type_alias_declaration decorator': form.ignored,
    'as_expression satisfies_expression assignment_pattern object_assignment_pattern': form.first,
    'shorthand_property_identifier shorthand_property_identifier_pattern': (node) =>
      make.pair(node, make.literal(node), make.name(node)),
    'array object array_pattern object_pattern export_clause': form.list,
    'pair pair_pattern jsx_attribute': form.entry,
    'spread_element rest_pattern': form.spread,
    member_expression: form.dotted,
    subscript_expression: (node) => make.member(node, node.part('object'), node.part('index')),
    'call_expression new_expression': call,
    variable_declarator: (node) => form.declare(node, node.part('name'), node.part('value')),
    'field_definition public_field_definition': field,
    'function_declaration generator_function_declaration method_definition': form.callable,
    'function_expression generator_function arrow_function': form.callable,
    'class class_declaration abstract_class_declaration': form.container,
    switch_statement: form.choice(['switch_case', 'switch_default'], (arm) => arm.all('value')),
    for_in_statement: form.loop('left', 'right'),
    import_statement: imports,
    export_statement: exported,
    export_specifier: (node) => make.pair(node, form.key(node, -1), node.part(0)),
  }),
};
