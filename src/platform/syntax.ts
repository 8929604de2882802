import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { assetPath } from './assets';

export type SyntaxNode = Node;

const EXTENSIONS = {
  bash: ['sh', 'bash'],
  typescript: ['ts', 'mts', 'cts'],
  tsx: ['tsx'],
  javascript: ['js', 'mjs', 'cjs', 'jsx'],
  python: ['py', 'pyi'],
  go: ['go'],
  rust: ['rs'],
  java: ['java'],
  'c-sharp': ['cs'],
  cpp: ['c', 'h', 'cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx'],
  ruby: ['rb'],
  php: ['php'],
};

export type Grammar = keyof typeof EXTENSIONS;

const GRAMMARS = new Map(
  Object.entries(EXTENSIONS).flatMap(([grammar, extensions]) =>
    extensions.map((extension) => [extension, grammar as Grammar] as const),
  ),
);

export function grammarOf(path: string): Grammar | undefined {
  return GRAMMARS.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}

async function loadRuntime() {
  const { default: runtime } = await import('@vscode/tree-sitter-wasm');
  await runtime.Parser.init({ locateFile: () => assetPath('tree-sitter.wasm') });
  return runtime;
}

let runtime: ReturnType<typeof loadRuntime> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

async function loadParser(grammar: Grammar): Promise<Parser> {
  runtime ??= loadRuntime();
  const { Language, Parser } = await runtime;
  const language = await Language.load(assetPath(`tree-sitter-${grammar}.wasm`));
  return new Parser().setLanguage(language);
}

/** The tree lives in WebAssembly memory and is freed when `visit` returns, so no node may be kept. */
export async function withSyntaxTree<T>(
  grammar: Grammar,
  text: string,
  visit: (root: SyntaxNode) => T,
): Promise<T> {
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
  try {
    return visit(tree.rootNode);
  } finally {
    tree.delete();
  }
}
