import { type SyntaxNode, withSyntaxTree } from '../../platform/syntax';
import { lineStart } from '../lines';
import { childrenOf, errorsBelow, withinGrammar } from './grammars';
import type { SyntaxFault } from './syntax-fault';

const CLAUSE =
  /^(elif|else|except|except_group|finally)_clause$|^(decorator|function_definition|class_definition)$/;
const SCOPE = /^(function_definition|class_definition|lambda)$/;

const at = (node: SyntaxNode, reason: string): SyntaxFault => ({ line: node.startPosition.row + 1, reason });
const partsOf = (node: SyntaxNode) => childrenOf(node).filter((child) => child.isNamed && !child.isExtra);

/** Undefined where the node does not begin its line. */
function indentOf(node: SyntaxNode, text: string): string | undefined {
  const start = node.startIndex - node.startPosition.column;
  const lead = text.slice(start, node.startIndex).replace(/^\s*\f/, '');
  const continues = start > 0 && /^[^#]*\\\r?\n$/.test(text.slice(lineStart(text, start - 1), start));
  return /^[ \t]*$/.test(lead) && !continues ? lead : undefined;
}

function blockFaults(block: SyntaxNode, text: string): SyntaxFault[] {
  const statements = partsOf(block);
  const owner = block.parent;
  if (owner && statements.length === 0) return [at(owner, 'Expected an indented block')];
  const wanted = owner && statements[0] ? indentOf(statements[0], text) : '';
  const outer = owner && indentOf(owner, text);
  if (statements[0] && outer && wanted && !wanted.startsWith(outer) && wanted.length <= outer.length) {
    return [at(statements[0], 'Tabs and spaces are mixed in the indentation')];
  }
  const siblings = statements.flatMap((statement) => [
    statement,
    ...(/^(if|for|while|try)_statement$|^decorated/.test(statement.type)
      ? partsOf(statement).filter(({ type }) => CLAUSE.test(type))
      : []),
  ]);
  const stray = siblings.find((node) => (indentOf(node, text) ?? wanted) !== wanted);
  return stray ? [at(stray, 'The indentation matches no open block')] : [];
}

function enclosing(node: SyntaxNode, type: RegExp): SyntaxNode | undefined {
  let above = node.parent;
  while (above && !type.test(above.type)) above = above.parent;
  return above ?? undefined;
}

/** A line that ends in the middle of a statement, outside brackets and with no backslash. */
function breaksOff(node: SyntaxNode, text: string): boolean {
  if (node.startPosition.row === node.endPosition.row || node.type === 'string') return false;
  const children = childrenOf(node).filter((child) => !child.isExtra);
  let depth = 0;
  for (const [index, child] of children.entries()) {
    const gap = text.slice(children[index - 1]?.endIndex ?? child.startIndex, child.startIndex);
    if (child.type === 'block' || CLAUSE.test(child.type)) return false;
    if (depth === 0 && (/(?<!\\\r?)\n/.test(gap) || breaksOff(child, text))) return true;
    if (/^[([{]$/.test(child.type)) depth++;
    else if (/^[)\]}]$/.test(child.type)) depth--;
  }
  return false;
}

const follows = (node: SyntaxNode, earlier: RegExp, later: (part: SyntaxNode) => boolean) => {
  const parts = partsOf(node);
  const first = parts.findIndex(({ type }) => earlier.test(type));
  return first >= 0 && parts.slice(first).some(later);
};

/** What Python refuses and the grammar forgives. */
const RULES: Record<string, (node: SyntaxNode) => string | false> = {
  return_statement: (node) =>
    enclosing(node, SCOPE)?.type !== 'function_definition' && '"return" outside a function',
  break_statement: (node) => !enclosing(node, /^(for|while)_statement$/) && '"break" outside a loop',
  continue_statement: (node) => !enclosing(node, /^(for|while)_statement$/) && '"continue" outside a loop',
  try_statement: (node) =>
    !partsOf(node).some(({ type }) => /^(except|finally)/.test(type)) && 'Expected "except" or "finally"',
  await: (node) =>
    node.isNamed &&
    enclosing(node, /^(function_definition|generator_expression)$/)?.firstChild?.type === 'def' &&
    '"await" outside an async function',
  argument_list: (node) =>
    follows(node, /^keyword_argument$/, ({ type }) => !/^keyword_argument$|_splat$/.test(type)) &&
    'A positional argument follows a keyword argument',
};

export function pythonFaults(text: string): Promise<SyntaxFault[]> {
  return withSyntaxTree('python', withinGrammar('python', text), (root) => {
    if (root.hasError) return errorsBelow(root);
    const below = (types: string[]) => root.descendantsOfType(types).filter((node) => node !== null);
    const blocks = [root, ...below(['block'])];
    return [
      ...blocks.flatMap((block) => blockFaults(block, text)),
      ...blocks
        .flatMap(partsOf)
        .filter((statement) => breaksOff(statement, text))
        .map((statement) => at(statement, 'The line ends in the middle of a statement')),
      ...below(Object.keys(RULES)).flatMap((node) => {
        const reason = RULES[node.type]?.(node);
        return reason ? [at(node, reason)] : [];
      }),
    ];
  });
}
