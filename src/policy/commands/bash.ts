import { makeVisible } from '../../domain/visible';
import { type SyntaxNode, withSyntaxTree } from '../../platform/syntax';
import type { Invocation, Script } from './script';

const BARE_WORDS = /^[\w./-]+( [\w@%+=:,./-]+)*$/;
const KEYWORD =
  /^(if|then|else|elif|fi|for|while|until|do|done|case|esac|select|function|export|declare|unset)\b/;
const EXPANDING = /[*?[{]|^~|[=:]~/;
/** The grammar and bash disagree about a backslash next to white space. */
const BACKSLASH_AT_SPACE = /\\\s|\n[ \t]*\\/;

const PLAIN_NODES = new Set(
  'program list pipeline command command_name word number string string_content raw_string concatenation redirected_statement comment && || ; | "'.split(
    ' ',
  ),
);
const COMPLICATIONS: [RegExp, string][] = [
  [/redirect$/, 'a redirection'],
  [/substitution$/, 'a substitution'],
  [/expansion$/, 'a variable'],
  [/^(variable_assignment|declaration_command|unset_command)/, 'a changed environment'],
  [/^&$/, 'a background job'],
];

export async function readBash(command: string): Promise<Script> {
  // The usual `npm test` needs no grammar, whose first use keeps an idle process busy for a second or more.
  if (BARE_WORDS.test(command) && !KEYWORD.test(command)) {
    return { invocations: [{ words: command.split(' '), upstream: [] }], writes: [] };
  }
  const joined = command
    .replaceAll('\\\n', '')
    .replace(/\n[ \t]*\\(?=\w)/g, '\n')
    .replace(/\\[ \t]#/g, '_#');
  const script = await withSyntaxTree('bash', joined, readTree);
  if (BACKSLASH_AT_SPACE.test(command)) script.complication ??= 'a backslash next to white space';
  if (makeVisible(command) !== command) script.complication ??= 'hidden characters';
  return script;
}

function nodesOf(node: SyntaxNode, ...types: string[]): SyntaxNode[] {
  return node.descendantsOfType(types).filter((found) => found !== null);
}

const present = (nodes: (SyntaxNode | null)[]) => nodes.filter((node) => node !== null);

function readTree(root: SyntaxNode): Script {
  const variables = new Map<string, string>();
  const invocations = new Map<number, Invocation>();
  const text = (node: SyntaxNode | null) => (node ? unquote(node, variables) : '');
  for (const node of nodesOf(root, 'command', 'variable_assignment')) {
    const name = node.childForFieldName('name');
    if (node.type === 'variable_assignment') {
      variables.set(name?.text ?? '', text(node.childForFieldName('value')).slice(0, 1_000));
      continue;
    }
    const words = present([name, ...node.childrenForFieldName('argument')]).flatMap((word) =>
      /^\$\{?\w+\}?$/.test(word.text) ? text(word).split(' ') : [text(word)],
    );
    invocations.set(node.id, { words, upstream: [] });
  }
  const within = (node: SyntaxNode | null) =>
    node ? nodesOf(node, 'command').flatMap((command) => invocations.get(command.id) ?? []) : [];
  connectPipelines(root, within);
  const writes = applyRedirections(root, within, text);
  return {
    invocations: [...invocations.values()],
    writes,
    complication: root.hasError ? undefined : complicationOf(root),
    unparsed: root.hasError,
    forkBomb: nodesOf(root, 'function_definition').some(spawnsItself),
  };
}

type Within = (node: SyntaxNode | null) => Invocation[];

function connectPipelines(root: SyntaxNode, within: Within): void {
  for (const pipeline of nodesOf(root, 'pipeline')) {
    // In `cat <<END | sh` the grammar puts the rest of the pipeline inside the redirection.
    const heredoc = pipeline.parent?.type === 'heredoc_redirect' ? pipeline.parent : null;
    let earlier = within(heredoc?.parent?.childForFieldName('body') ?? null);
    for (const stage of pipeline.namedChildren.map(within)) {
      for (const invocation of stage) invocation.upstream.push(...earlier);
      earlier = [...earlier, ...stage];
    }
  }
}

/** Gives commands their input, and returns the files that are written. */
function applyRedirections(root: SyntaxNode, within: Within, text: (node: SyntaxNode) => string): string[] {
  const writes: string[] = [];
  for (const redirect of nodesOf(root, 'file_redirect', 'heredoc_redirect', 'herestring_redirect')) {
    const { parent } = redirect;
    const owner =
      parent?.type === 'command'
        ? within(parent)[0]
        : within(parent?.childForFieldName('body') ?? null).at(-1);
    if (redirect.type !== 'file_redirect') {
      const body = nodesOf(redirect, 'heredoc_body')[0] ?? redirect.lastNamedChild;
      if (owner && body) owner.input = text(body);
      continue;
    }
    // The grammar takes the arguments after a redirection for more targets.
    const [target, ...rest] = present(redirect.childrenForFieldName('destination'));
    owner?.words.push(...rest.map(text));
    if (!target) continue;
    if (/^[\d&]*<?>/.test(redirect.text)) writes.push(text(target));
    else owner?.upstream.push(...within(target));
  }
  return writes;
}

function unquote(node: SyntaxNode, variables: Map<string, string>): string {
  const inner = (child: SyntaxNode) => unquote(child, variables);
  switch (node.type) {
    case 'command_name':
    case 'concatenation':
      return present(node.children).map(inner).join('');
    case 'string':
      return unquoteString(node, inner);
    case 'word':
      return node.text.replace(/\\(.)/gs, '$1');
    case 'raw_string':
      return node.text.slice(1, -1);
    case 'ansi_c_string':
      return node.text
        .slice(2, -1)
        .replace(/\\x([\da-f]{1,2})|\\([0-7]{1,3})/gi, (_, hex, octal) =>
          String.fromCharCode(Number.parseInt(hex ?? octal, hex ? 16 : 8)),
        )
        .replaceAll('\\n', '\n');
    case 'simple_expansion':
    case 'expansion':
      return variables.get(node.text.replace(/[${}]/g, '')) ?? node.text;
    default:
      return node.text;
  }
}

/** Goes by position, because the grammar gives the white space in a string no node of its own. */
function unquoteString(node: SyntaxNode, inner: (child: SyntaxNode) => string): string {
  const literal = (from: number, to: number) => node.text.slice(from, to).replace(/\\([$`"\\])/g, '$1');
  let result = '';
  let position = 1;
  for (const child of present(node.namedChildren).filter(({ type }) => type !== 'string_content')) {
    result += literal(position, child.startIndex - node.startIndex) + inner(child);
    position = child.endIndex - node.startIndex;
  }
  return result + literal(position, -1);
}

function complicationOf(root: SyntaxNode): string | undefined {
  const queue = [root];
  for (const node of queue) {
    if (node.type === 'file_redirect' && node.text === '2>&1') continue;
    if (!PLAIN_NODES.has(node.type)) {
      return (
        COMPLICATIONS.find(([type]) => type.test(node.type))?.[1] ?? 'shell syntax beyond plain commands'
      );
    }
    if (node.type === 'word' && EXPANDING.test(node.text)) return 'a pattern that the shell expands';
    // Not left to the grammar: a substitution that it missed would run unasked.
    if (/^(word|string)$/.test(node.type) && /`|\$[({[\w]/.test(node.text))
      return 'a substitution or variable';
    if (node.type === 'command' && node.text.includes('\n')) return 'an argument of several lines';
    queue.push(...present(node.children));
  }
  return undefined;
}

function spawnsItself(definition: SyntaxNode): boolean {
  const name = definition.childForFieldName('name')?.text;
  return nodesOf(definition, 'command').some(
    (call) =>
      call.childForFieldName('name')?.text === name &&
      (call.parent?.type === 'pipeline' || call.nextSibling?.type === '&'),
  );
}
