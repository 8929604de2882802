import { FreeCodeError } from '../../domain/errors';
import { type Grammar, grammarOf } from '../../platform/syntax';
import { withLineEnds } from '../lines';
import { type Draft, type DraftFile, Refusal, requireText } from './draft';
import { findIdentifiers, type Identifier } from './identifiers';
import { moduleName, notePlaces, placesOf, wholeWord } from './references';

const IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

interface Rename {
  path: string;
  symbol: string;
  to: string;
}

interface Source {
  path: string;
  text: string;
  grammar: Grammar;
  uses: Identifier[];
}

export async function renameSymbol(
  draft: Draft,
  action: { file: string; symbol: string; to: string },
): Promise<void> {
  // Models qualify a method with its class.
  const [symbol = '', to = ''] = [action.symbol, action.to].map((name) => name.split(/\.|::/).at(-1));
  if (!IDENTIFIER.test(symbol) || !IDENTIFIER.test(to) || symbol === to) {
    throw new FreeCodeError(
      'usage',
      '"rename" takes two different identifiers. Use "replace" for other text.',
    );
  }
  const file = await draft.openExisting(action.file);
  requireText(file);
  const { path, after: text } = file;
  const grammar = grammarOf(path);
  const uses = grammar ? await findIdentifiers(grammar, text, symbol) : [];
  const declarations = uses.filter((use) => use.declares);
  const declaration = declarations.find((use) => !use.local) ?? declarations[0] ?? uses[0];
  const offset = grammar ? declaration?.offset : wholeWord(symbol).exec(text)?.index;
  if (offset === undefined) {
    throw new Refusal({ path, why: 'not-found', detail: `${path} has no symbol named ${symbol}.` });
  }
  const rename = { path, symbol, to };
  let texts = await askEditor(draft, rename, offset);
  if (!texts) {
    if (!grammar || !declaration) {
      throw new FreeCodeError('unavailable', `No language server or grammar knows ${path}. Use "replace".`);
    }
    texts = await renameByName(draft, rename, { path, text, grammar, uses }, declaration);
    draft.notes.push(`${symbol} was renamed by its name, without type information.`);
  }
  const files: DraftFile[] = [];
  for (const [name, renamed] of texts) {
    const each = await draft.openExisting(name);
    files.push({ ...each, after: withLineEnds(each.after, renamed) });
  }
  await draft.put(...files);
  const word = wholeWord(symbol);
  draft.atEnd.push(async () =>
    notePlaces(draft, `${symbol} is left in`, await placesOf(draft, symbol, (line) => word.test(line))),
  );
}

/** The language server knows nothing of the draft, so its answer counts only for files that the draft has left alone. */
async function askEditor(
  draft: Draft,
  { path, to }: Rename,
  offset: number,
): Promise<Map<string, string> | undefined> {
  if (draft.has(path)) return undefined;
  const texts = await draft.services.editor?.renameSymbol(path, offset, to).catch(() => undefined);
  return texts?.size && ![...texts.keys()].some((name) => draft.has(name)) ? texts : undefined;
}

const familyOf = (grammar: Grammar): Grammar =>
  grammar === 'typescript' || grammar === 'tsx' ? 'javascript' : grammar;

async function renameByName(draft: Draft, rename: Rename, home: Source, declaration: Identifier) {
  const family = familyOf(home.grammar);
  const isPrivate = declaration.local && declaration.declares && declaration.role === 'plain';
  const others: Source[] = [];
  for (const { path, text } of isPrivate ? [] : await draft.mentioning(rename.symbol)) {
    const grammar = grammarOf(path);
    if (path === home.path || !grammar || familyOf(grammar) !== family) continue;
    others.push({ path, text, grammar, uses: await findIdentifiers(grammar, text, rename.symbol) });
  }
  const hasModules = family === 'javascript' || family === 'python';
  const choose = hasModules ? chooserFor(home, others, declaration) : (source: Source) => source.uses;
  const texts = new Map<string, string>();
  for (const source of [home, ...others]) {
    const chosen = choose(source);
    if (chosen.length === 0) continue;
    const taken = await findIdentifiers(source.grammar, source.text, rename.to);
    if (taken.some((use) => use.role !== 'member' || (use.declares && declaration.role === 'member'))) {
      throw new FreeCodeError('conflict', `${source.path} already uses the name ${rename.to}.`);
    }
    texts.set(source.path, rewrite(source.text, chosen, rename, declaration));
  }
  return texts;
}

/** Tells the symbol from its namesakes: properties, a library's function, another module's own declaration. */
function chooserFor(
  home: Source,
  others: Source[],
  declaration: Identifier,
): (source: Source) => Identifier[] {
  if (declaration.role === 'member' && !declaration.exported) {
    return ({ uses }) => uses.filter((use) => use.role !== 'plain' && use.module === undefined);
  }
  const declaresOwn = ({ uses }: Source) =>
    uses.some((use) => use.declares && use.role === 'plain' && !use.module);
  const rivals = new Set(others.filter(declaresOwn).map((source) => moduleName(source.path)));
  const homeNames = new Set([moduleName(home.path), ...home.path.split('/').slice(0, -1)]);
  const isOurs = (module: string) => {
    const name =
      module
        .replace(/\.[cm]?[jt]sx?$/, '')
        .split(/[/.]/)
        .at(-1) ?? '';
    return (
      name === moduleName(home.path) ||
      (!rivals.has(name) && (/^([.~#]|@\/)/.test(module) || homeNames.has(name)))
    );
  };
  return (source) => {
    const imported = source.uses.find((use) => use.module !== undefined && use.role !== 'member')?.module;
    const bound =
      source === home ||
      (imported === undefined
        ? !declaresOwn(source) && source.uses.every((use) => use.role !== 'shorthand')
        : isOurs(imported));
    return source.uses.filter((use) => {
      if (use.module !== undefined) return isOurs(use.module);
      return bound && (use.role !== 'member' || use.exported);
    });
  };
}

function rewrite(text: string, uses: Identifier[], { symbol, to }: Rename, declaration: Identifier): string {
  const spelling = (use: Identifier) => {
    if (use.role !== 'shorthand' || use.exported || use.module !== undefined) return to;
    return declaration.role === 'member' ? `${to}: ${symbol}` : `${symbol}: ${to}`;
  };
  let result = '';
  let next = 0;
  for (const use of uses) {
    result += text.slice(next, use.offset) + spelling(use);
    next = use.offset + symbol.length;
  }
  return result + text.slice(next);
}
