import { type SyntaxNode, withSyntaxTree } from '../../platform/syntax';
import { lineNumberAt } from '../lines';
import { errorsBelow } from './grammars';
import type { SyntaxFault } from './syntax-fault';

const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)(?:\\\r?\n|\/\*[\s\S]*?\*\/|.)*/gm;
const TOKEN =
  /\/\/(?:\\\r?\n|.)*|\/\*[\s\S]*?\*\/|R"([^\s()\\]{0,16})\([\s\S]*?\)\1"|"(?:\\[\s\S]|[^"\\\n])*"|\b\d[\w']*|'(?:\\.|[^'\\\n])*'|[()[\]{}]/g;
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };
/** No macro looks like these, so each needs its semicolon. */
const PLAIN_STATEMENT = /^(return\b|[a-z][\w.>*& -]* [-+*/]?= )[^;{}#]*$/;

const blank = (text: string) => text.replace(/[^\n]/g, ' ');

/** The code that is compiled if every `#if` holds, or if none does. */
function preprocessed(text: string, holds: boolean): string {
  const taken: boolean[] = [];
  let result = '';
  const addUpTo = (end: number) => {
    const part = text.slice(result.length, end);
    result += taken.every(Boolean) ? part : blank(part);
  };
  for (const { 0: line, 1: name = '', index } of text.matchAll(DIRECTIVE)) {
    addUpTo(index);
    result += blank(line);
    if (name.startsWith('if'))
      taken.push(name === 'ifndef' && taken.length === 0 ? true : holds && !/if\s+0\b/.test(line));
    else if (name === 'endif') taken.pop();
    else if (name.startsWith('el')) taken.push(!taken.pop() && !holds && name === 'else');
  }
  addUpTo(text.length);
  return result;
}

function strayBracket(code: string): SyntaxFault[] {
  const open: RegExpExecArray[] = [];
  const fault = (token: RegExpExecArray, reason: string) => [
    { line: lineNumberAt(code, token.index), reason: `"${token[0]}" ${reason}` },
  ];
  for (const token of code.matchAll(TOKEN)) {
    if (/^[([{]$/.test(token[0])) open.push(token);
    const opener = token[0].length === 1 && OPENERS[token[0]];
    const last = opener && open.pop();
    if (opener && !last) return fault(token, 'closes nothing');
    if (last && last[0] !== opener) return fault(last, 'is never closed');
  }
  return open.slice(-1).flatMap((token) => fault(token, 'is never closed'));
}

const missingSemicolons = (root: SyntaxNode): SyntaxFault[] =>
  root.descendantsOfType(['return_statement', 'expression_statement', 'declaration']).flatMap((node) => {
    const next = node?.lastChild?.isMissing && node.parent?.type === 'compound_statement' && node.nextSibling;
    if (
      !next ||
      next.startPosition.row === node.endPosition.row ||
      /^[A-Z_]{2}/.test(next.text) ||
      /[A-Z_]{2}\S*$/.test(node.text)
    )
      return [];
    return PLAIN_STATEMENT.test(node.text) ? { line: node.endPosition.row + 1, reason: 'Missing ";"' } : [];
  });

/** The grammar stumbles over macros in many a sound file, so it is believed only where they cannot be the cause. */
export async function cFaults(text: string): Promise<SyntaxFault[]> {
  const stray = strayBracket(preprocessed(text, true));
  if (stray.length > 0 && strayBracket(preprocessed(text, false)).length > 0) return stray;
  return withSyntaxTree('cpp', text, (root) => (root.hasError ? missingSemicolons(root) : []));
}

/** The grammar knows `#if` only around whole members and statements. */
export async function cSharpFaults(text: string): Promise<SyntaxFault[]> {
  const faults = await withSyntaxTree('c-sharp', text, errorsBelow);
  return faults.length > 0 ? withSyntaxTree('c-sharp', preprocessed(text, true), errorsBelow) : [];
}
