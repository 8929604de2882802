import type { Shell } from '../../domain/commands';
import type { Invocation, Script } from './script';

const TOKEN = /(?:\$\{[^}]{0,80}\}|"[^"]*"|'[^']*'|[^\s;&|(){}<>])+|\|\||>+|[;&|(){}\n]/g;
const ESCAPE = { posix: /\\(.)/gs, powershell: /`(.)/gs, cmd: /\^(.)/gs };
const BATCH_FORK_BOMB = /%0\s*\|\s*%0/;

/**
 * Splits a command that no grammar reads: PowerShell, cmd, and bash with a syntax error.
 * Good enough to find what is denied, and never a ground for allowing anything.
 */
export function readLoosely(command: string, kind: Shell['kind']): Script {
  const writes: string[] = [];
  const invocations: Invocation[] = [];
  /** The commands whose brackets are open. PowerShell passes a bracket's value to them as a pipe would. */
  const enclosing: Invocation[] = [];
  let statement: Invocation[] = [];
  let current: Invocation = { words: [], upstream: [] };
  let previous = '';
  const endCommand = (separator: string) => {
    if (current.words.length > 0) {
      invocations.push(current);
      statement.push(current);
      for (const outer of enclosing) outer.upstream.push(current);
    }
    if (separator === '(') enclosing.push(current);
    if (separator === ')') enclosing.pop();
    if (!['|', '(', ')'].includes(separator)) statement = [];
    current = { words: [], upstream: separator === '|' ? [...statement] : [] };
  };
  for (const [token] of command.matchAll(TOKEN)) {
    const word = token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2').replace(ESCAPE[kind], '$1');
    if (/^(\|\||[;&|(){}\n])$/.test(token)) endCommand(token);
    else if (previous.startsWith('>')) writes.push(word);
    else if (!token.startsWith('>')) current.words.push(current.words.length ? word : word.replace(/^@/, ''));
    previous = token;
  }
  endCommand(';');
  return { invocations, writes, forkBomb: BATCH_FORK_BOMB.test(command) };
}
