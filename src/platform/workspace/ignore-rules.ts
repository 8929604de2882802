import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { askGit, nearestGitTop } from '../git';
import { decodeText } from './encoding';
import { relativeInside } from './locate';

/** Each kind keeps its own rules, so that a `!` in .gitignore cannot undo .freecodeignore. */
export interface Rules {
  git?: Ignore;
  own?: Ignore;
}

/** A folder, with the rules that hold in it. They judge paths from the repository's top, which begin with `prefix`. */
export interface Scope extends Rules {
  folder: string;
  prefix: string;
}

const textOf = (file: string) => readFile(file).then(decodeText, () => undefined);

const SETTING_HOLDS_MS = 2000;
const recentSettings = new Map<string, Promise<string | undefined>>();

/** One step of a task lists the files many times, and a process for each would cost more than the listing. */
function configuredIgnoreFile(folder: string): Promise<string | undefined> {
  const recent = recentSettings.get(folder);
  if (recent) return recent;
  const asked = askGit(folder, ['config', '--path', '--get', 'core.excludesFile']);
  recentSettings.set(folder, asked);
  setTimeout(() => recentSettings.delete(folder), SETTING_HOLDS_MS).unref();
  return asked;
}

/** The list that git applies to all of the user's repositories. */
export async function globalIgnoreFile(folder: string): Promise<string> {
  const configured = await configuredIgnoreFile(folder);
  const settings = process.env.XDG_CONFIG_HOME || path.join(process.env.HOME || homedir(), '.config');
  return path.resolve(folder, configured?.trim() ?? path.join(settings, 'git', 'ignore'));
}

/** A linked worktree's `.git` is a file that leads to its folder, and from there to the main repository's. */
async function excludeFile(top: string): Promise<string> {
  const link = (await textOf(path.join(top, '.git')))?.replace(/^gitdir:/, '').trim();
  const own = path.resolve(top, link ?? '.git');
  return path.resolve(own, (await textOf(path.join(own, 'commondir')))?.trim() ?? '', 'info', 'exclude');
}

/** Adds the rule files of the scope's own folder. `has` saves looking for those that are not there. */
export async function withOwnRules(scope: Scope, has = (_name: string) => true): Promise<Scope> {
  const { folder, prefix } = scope;
  const add = (rules: Ignore | undefined, name: string) =>
    has(name) ? extend(rules, path.join(folder, name), prefix) : rules;
  const local = has('.git') ? await extend(scope.git, await excludeFile(folder), prefix) : scope.git;
  const [git, own] = await Promise.all([add(local, '.gitignore'), add(scope.own, '.freecodeignore')]);
  return { folder, prefix, git, own };
}

export function inner(scope: Scope, name: string): Scope {
  return { ...scope, folder: path.join(scope.folder, name), prefix: `${scope.prefix}${name}/` };
}

/**
 * A root before its own rule files are read. Inside a repository it obeys the rules above it, unless they hide
 * the root itself.
 */
export async function scopeOfRoot(folder: string, globalList?: string): Promise<Scope> {
  const git = globalList === undefined ? undefined : await extend(undefined, globalList, '');
  const alone = { folder, prefix: '', git };
  const top = nearestGitTop(folder);
  if (!top) return alone;
  let scope: Scope = { folder: top, prefix: '', git };
  for (const name of relativeInside(top, folder)?.split('/').filter(Boolean) ?? []) {
    scope = inner(await withOwnRules(scope), name);
  }
  return scope.prefix && isIgnored(scope, '') ? alone : scope;
}

/** `name` is a file's in the scope's folder, or a folder's with a slash after it. */
export function isIgnored({ git, own, prefix }: Scope, name: string): boolean {
  return Boolean(git?.ignores(prefix + name) || own?.ignores(prefix + name));
}

/** Finds the scope of any file below a root, and reads each folder's rules once. */
export function scopeFinder(
  root: Scope,
  has?: (name: string) => boolean,
): (file: string) => Promise<{ scope: Scope; name: string }> {
  const scopes = new Map([['.', withOwnRules(root, has)]]);
  const scopeOf = (folder: string): Promise<Scope> => {
    const scope =
      scopes.get(folder) ??
      scopeOf(path.posix.dirname(folder)).then((above) => {
        const below = inner(above, path.posix.basename(folder));
        return existsSync(below.folder) ? withOwnRules(below, has) : below;
      });
    scopes.set(folder, scope);
    return scope;
  };
  return async (file) => ({
    scope: await scopeOf(path.posix.dirname(file)),
    name: path.posix.basename(file),
  });
}

async function extend(rules: Ignore | undefined, file: string, prefix: string): Promise<Ignore | undefined> {
  const patterns = (await textOf(file))
    ?.split(/\r?\n/)
    .filter((line) => line.trim() !== '' && !line.startsWith('#'));
  if (!patterns?.length) return rules;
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
