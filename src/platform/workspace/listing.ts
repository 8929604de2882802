import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { WorkspaceRoot } from '../../domain/workspace';
import { decodeText } from './encoding';
import { relativeInside } from './locate';

const ALWAYS_SKIPPED = new Set(['.git', 'node_modules', '__pycache__', '.venv']);
/** Each file keeps its own rules, so that a `!` in .gitignore cannot undo .freecodeignore. */
const RULE_FILES = ['.gitignore', '.freecodeignore'];

/** One for each of RULE_FILES. They judge paths from the repository's top. */
type Rules = (Ignore | undefined)[];

/** Symbolic links are left out: what they point at inside the roots is listed under its own name. */
export async function listFiles(roots: readonly WorkspaceRoot[]): Promise<string[]> {
  const files: string[] = [];
  const rootFolders = new Set(roots.map((root) => root.folder));

  async function walk(folder: string, shown: string, judged: string, inherited: Rules): Promise<void> {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const has = (name: string) => entries.some((entry) => entry.name === name);
    if (has('pyvenv.cfg') && !rootFolders.has(folder)) return;
    const rules = await withRulesOf(folder, judged, inherited, has);
    const walks: Promise<void>[] = [];
    for (const entry of entries) {
      const { name } = entry;
      if (ALWAYS_SKIPPED.has(name)) continue;
      if (entry.isFile() && !isIgnored(rules, judged + name)) files.push(shown + name);
      if (!entry.isDirectory() || isIgnored(rules, `${judged}${name}/`)) continue;
      const inner = path.join(folder, name);
      if (!rootFolders.has(inner)) walks.push(walk(inner, `${shown}${name}/`, `${judged}${name}/`, rules));
    }
    await Promise.all(walks);
  }

  for (const root of roots) {
    const { prefix, rules } = await rulesAbove(root.folder);
    await walk(root.folder, roots.length > 1 ? `${root.name}/` : '', prefix, rules);
  }
  return files.sort();
}

function isIgnored(rules: Rules, file: string): boolean {
  return rules.some((rule) => rule?.ignores(file));
}

/** A folder inside a repository obeys the rules above it, unless they hide the folder itself. */
async function rulesAbove(folder: string): Promise<{ prefix: string; rules: Rules }> {
  const none = { prefix: '', rules: [] };
  let top = folder;
  while (!existsSync(path.join(top, '.git'))) {
    if (path.dirname(top) === top) return none;
    top = path.dirname(top);
  }
  let rules: Rules = [await extend(undefined, path.join(top, '.git/info/exclude'), '')];
  let prefix = '';
  for (const name of relativeInside(top, folder)?.split('/').filter(Boolean) ?? []) {
    rules = await withRulesOf(path.join(top, prefix), prefix, rules, () => true);
    prefix += `${name}/`;
  }
  return prefix && isIgnored(rules, prefix) ? none : { prefix, rules };
}

function withRulesOf(folder: string, prefix: string, rules: Rules, has: (name: string) => boolean) {
  return Promise.all(
    RULE_FILES.map((name, index) =>
      has(name) ? extend(rules[index], path.join(folder, name), prefix) : rules[index],
    ),
  );
}

async function extend(rules: Ignore | undefined, file: string, prefix: string): Promise<Ignore | undefined> {
  const bytes = await readFile(file).catch(() => undefined);
  if (!bytes) return rules;
  const patterns = decodeText(bytes)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));
  return ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true })
    .add(rules ?? [])
    .add(patterns.map((pattern) => rebase(pattern, prefix)));
}

/** Rewrites a nested file's pattern so that it means the same when read from the top. */
function rebase(line: string, prefix: string): string {
  if (prefix === '') return line;
  const sign = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(sign.length);
  const anywhere = pattern.trimEnd().slice(0, -1).includes('/') ? '' : '**/';
  return `${sign}/${prefix.replace(/[\\*?[\]]/g, '\\$&')}${anywhere}${pattern.replace(/^\//, '')}`;
}
