import type * as t from '@babel/types';
import { type Module, WHOLE } from '../../module';
import { childrenOf, nameOf } from './nodes';

const OF_EVERY_OBJECT = ['default', ...Object.getOwnPropertyNames(Object.prototype)];

/** `a.b.c`, if the node is no more than that. */
function dottedName(node: t.Node): string | undefined {
  if (node.type !== 'MemberExpression') return node.type === 'Identifier' ? node.name : undefined;
  const owner = node.computed ? undefined : dottedName(node.object);
  return owner && `${owner}.${nameOf(node.property)}`;
}

function declaredBy(node: t.Node): string[] {
  if (node.type === 'Identifier') return [node.name];
  return childrenOf(node)
    .filter(([, key]) => /^(id|declarations|properties|elements|value|left|argument)$/.test(key))
    .flatMap(([child]) => declaredBy(child));
}

function offer(module: Module, name: string, as = name): void {
  module.exports.add(as);
  const isHandedOn = module.imports.some(({ names }) => names.some(({ local }) => local === name));
  if (!isHandedOn) module.offers.set(name, as);
}

function readModuleExport(node: t.Statement, module: Module): void {
  if (node.type === 'ExportAllDeclaration') module.stars.push(node.source.value);
  else if (node.type === 'TSExportAssignment') module.open = true;
  else if (node.type === 'TSImportEqualsDeclaration' && node.isExport) module.exports.add(node.id.name);
  else if (node.type === 'ExportDefaultDeclaration') {
    const name = nameOf('id' in node.declaration ? node.declaration.id : node.declaration);
    module.exports.add('default');
    if (name && !module.offers.has(name)) offer(module, name, 'default');
  } else if (node.type === 'ExportNamedDeclaration') {
    for (const name of node.declaration ? declaredBy(node.declaration) : []) offer(module, name);
    for (const { exported } of node.specifiers) {
      const name = nameOf(exported) ?? '';
      if (node.source || name === 'default') module.exports.add(name);
      else offer(module, name);
    }
  }
}

/** How many mentions of `exports` or `module` the statement accounts for. */
function readCommonExport(node: t.Statement, module: Module): number {
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression') return 0;
  const { left, right } = node.expression;
  const target = dottedName(left) ?? '';
  const single = /^(?:module\.)?exports\.([^.]+)$/.exec(target)?.[1];
  if (single) offer(module, single);
  else if (target !== 'module.exports') return 0;
  else if (right.type === 'ObjectExpression') {
    for (const item of right.properties) {
      const name = item.type === 'SpreadElement' || item.computed ? undefined : nameOf(item.key);
      if (name && name !== '__proto__') offer(module, name);
      else module.open = true;
    }
  } else {
    const name = nameOf('id' in right ? right.id : right);
    if (name) module.offers.set(name, WHOLE);
    module.open = true;
  }
  return 1;
}

const isEffect = (node: t.Statement) =>
  node.type === 'ExpressionStatement'
    ? node.expression.type !== 'AssignmentExpression' ||
      /^(window|global|globalThis|process)\.|prototype/.test(dottedName(node.expression.left) ?? '')
    : /^(If|For\w*|While|Try)Statement$/.test(node.type) ||
      (node.type === 'ImportDeclaration' && node.specifiers.length === 0);

export function readExports({ body }: t.Program, module: Module): void {
  const mentions = module.unbound.filter(({ name }) => name === 'module' || name === 'exports').length;
  module.hasEffects = body.some(isEffect);
  if (body.some(({ type }) => /^(Import|Export|TSExportAssignment|TSImportEquals)/.test(type))) {
    module.system = 'esm';
    for (const node of body) readModuleExport(node, module);
    module.open ||= mentions > 0;
    return;
  }
  if (mentions > 0 || module.imports.length > 0) module.system = 'commonjs';
  const understood = body.reduce((count, node) => count + readCommonExport(node, module), 0);
  module.open ||= understood === 0 || understood < mentions;
  for (const name of OF_EVERY_OBJECT) module.exports.add(name);
}
