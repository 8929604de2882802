import { grammarFaults } from './grammars';
import type { SyntaxFault } from './syntax-fault';

const HEREDOC = /(?<!<)<<-?[ \t]*['"\\]?([A-Za-z_]\w*)['"]?(.*\n)[\s\S]*?^\s*\1\r?$/gm;
const NO_CODE =
  /\\[\s\S]|\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\[\s\S]|\$\([^()]*\)|[^"\\])*"|\$\{[^{}]*\}|(?<=^|\s)#.*/g;
const PAIRS = [
  ['if|elif', 'then'],
  ['if', 'fi'],
  ['for|while|until|select', 'done'],
  ['case', 'esac'],
];

function isUnbalanced(text: string): boolean {
  const code = text.replace(HEREDOC, '$2').replace(NO_CODE, (found) => (found === '\\\n' ? ' ' : 'x'));
  const commands = (words = '') =>
    code.match(
      new RegExp(
        `(?<=(^|[;&|(){!]|\\]\\]|\\b(then|do|else|fi|done|esac))[ \\t]*)\\b(${words})(?![\\w=./-])`,
        'gm',
      ),
    )?.length ?? 0;
  const differ = (a: string, b: string) => code.split(a).length !== code.split(b).length;
  return (
    /['"]/.test(code) ||
    differ('{', '}') ||
    (commands('case') === 0 && differ('(', ')')) ||
    PAIRS.some(([open, close]) => commands(open) !== commands(close))
  );
}

/** The grammar stumbles over many a sound script, so it is believed only where something is left open. */
export async function shellFaults(text: string): Promise<SyntaxFault[]> {
  return isUnbalanced(text) ? (await grammarFaults('bash', text.replaceAll('\r\n', '\n'))).slice(0, 1) : [];
}
