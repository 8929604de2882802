import type * as t from '@babel/types';

const isNode = (value: unknown): value is t.Node => typeof (value as t.Node | null)?.type === 'string';

/** Each child, with the key that it stands under. */
export function childrenOf(node: t.Node): [t.Node, string][] {
  const children: [t.Node, string][] = [];
  for (const [key, value] of Object.entries(node)) {
    for (const child of Array.isArray(value) ? value : [value])
      if (isNode(child)) children.push([child, key]);
  }
  return children;
}

export const lineOf = (node: t.Node): number => node.loc?.start.line ?? 1;
export const spanOf = (node: t.Node) => ({ start: node.start ?? 0, end: node.end ?? 0, line: lineOf(node) });

export const nameOf = (node: t.Node | null | undefined): string | undefined =>
  node?.type === 'Identifier' ? node.name : node?.type === 'StringLiteral' ? node.value : undefined;

/** The specifier, if the node is `require('specifier')`. */
export function requiredBy(node: t.Node | null | undefined): string | undefined {
  if (node?.type !== 'CallExpression' || nameOf(node.callee) !== 'require') return undefined;
  const [argument] = node.arguments;
  return argument?.type === 'StringLiteral' ? argument.value : undefined;
}
