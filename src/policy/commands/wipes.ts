import { posix } from 'node:path';
import type { Execution } from './analysis';
import { programOf } from './script';

export interface Folders {
  /** Where commands start. */
  cwd: string;
  userHome: string;
}

const HOME =
  /^(~[\w-]*|\$home|\$\{home(:?[?-][^}]*)?\}|\$\{?env:(userprofile|home)\}?|%userprofile%|%homedrive%%homepath%)(?=\/|$)/;
const DRIVE = /^([a-z]:|%systemdrive%|\$env:systemdrive)(?=\/|$)/;
const SYSTEM = /^(%(systemroot|windir)%|\$env:(systemroot|windir))/;
const VITAL =
  /^\/(|bin|boot|dev|etc|lib|lib64|opt|root|sbin|usr(\/(bin|lib))?|var|system|library|applications|windows(\/system32)?|program files|(home|users)(\/[^/]+)?)$/;
const EVERYTHING = /^(\.?\*+|\*\.\*|\.\[!\.\]\*|\{[*.,]+\})$/;
/** `.git` or anything in it, except a lock file. */
const HISTORY = /(^|\/)\.(git|(g|gi|git)\*+)(\/|$)(?!.*\.lock$)/;

const REMOVER = /^(rm|rmdir|rd|del|erase|ri|remove-item|rimraf|shred|trash)$/;
const CHANGES_FOLDER = /^(cd|chdir|pushd|set-location|sl)$/;
const LISTER = /^(ls|dir|gci|get-childitem|get-item)$/;
const FIND_FILTER = /^-(i?name|i?path|i?regex|newer|[acm](time|min)|size|empty|user|perm)$/;

/** One spelling for POSIX and Windows paths. All drives count as the root. */
function resolve(target: string, { cwd, userHome }: Folders): string {
  const plain = (path: string) =>
    path.toLowerCase().replaceAll('\\', '/').replace(DRIVE, '/').replace(SYSTEM, '/windows');
  const spelled = plain(target)
    .replace(HOME, () => plain(userHome))
    .replace(/^(\$\{?pwd\}?|\$\(pwd\))(?=\/|$)/, '.');
  return posix.resolve('/', plain(cwd), spelled);
}

/** `src/*` is as good as `src`. */
function withoutWildcards(path: string): string {
  const names = path.split('/');
  return names.slice(0, names.findLastIndex((name) => !EVERYTHING.test(name)) + 1).join('/') || '/';
}

const holds = (folder: string, inner: string) => `${inner}/`.startsWith(`${folder}/`);

const operands = (words: string[]) => words.slice(1).filter((word) => !/^(-|\/[a-z]$|$)/i.test(word));

/** Where a `find` starts, unless a test narrows what it finds. No part of a history can be spared. */
function foundByFind(words: string[]): string[] {
  const narrowed = words.some((word, index) => FIND_FILTER.test(word) && words[index + 1] !== '*');
  if (programOf(words) !== 'find') return [];
  const args = words.slice(1).filter((word) => !/^-[HLP]$/.test(word));
  const starts = args.slice(
    0,
    [...args, '-'].findIndex((word) => /^[-(!]/.test(word)),
  );
  if (narrowed) return starts.filter((start) => HISTORY.test(start));
  return starts.length > 0 ? starts : ['.'];
}

function destroyed({ words, fedBy }: Execution): string[] {
  const program = programOf(words);
  if (REMOVER.test(program)) {
    const listed = fedBy.length === 1 ? fedBy.filter((source) => LISTER.test(programOf(source))) : [];
    const piped = [...fedBy.flatMap(foundByFind), ...listed.flatMap(operands)];
    return [...operands(words).flatMap((word) => word.split(',').filter(Boolean)), ...piped];
  }
  if (/^(chmod|chown|chgrp)$/.test(program) && words.some((word) => /^-\w*R|^--recursive$/.test(word))) {
    return operands(words).slice(1);
  }
  if (program === 'mv') return operands(words).slice(0, -1);
  if (program === 'rsync' && words.some((word) => word.startsWith('--del'))) return operands(words).slice(-1);
  const removes = words.some((word) => word === '-delete' || REMOVER.test(programOf([word])));
  return removes ? foundByFind(words) : [];
}

/** Follows `cd`, so that `cd ~ && rm -rf *` is seen for what it is. */
function wipedPaths(executions: Execution[], start: Folders): string[] {
  const folders = { ...start };
  const paths: string[] = [];
  for (const execution of executions) {
    paths.push(...destroyed(execution).map((target) => withoutWildcards(resolve(target, folders))));
    if (CHANGES_FOLDER.test(programOf(execution.words))) {
      const back = execution.words[1] === '-';
      folders.cwd = back ? start.cwd : resolve(operands(execution.words)[0] ?? '~', folders);
    }
  }
  return paths;
}

export function wipesVitalFolder(executions: Execution[], folders: Folders): boolean {
  const home = resolve('~', folders);
  return wipedPaths(executions, folders).some((path) => VITAL.test(path) || holds(path, home));
}

/** The whole project, or a repository's history. */
export function wipesProject(executions: Execution[], folders: Folders): boolean {
  const project = resolve('.', folders);
  return wipedPaths(executions, folders).some(
    (path) => holds(path, project) || HISTORY.test(posix.relative(project, path)),
  );
}
