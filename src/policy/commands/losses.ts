import type { CommandAnalysis, Execution } from './analysis';
import { programOf } from './script';
import { type Folders, wipesProject } from './wipes';
import { gitSubcommand } from './wrappers';

const FORCE = /^(-[a-z]*f|--force$)/;
/** `git checkout NAME` switches branches, unless NAME is a path. */
const PATH_OR_SEPARATOR = /^--$|^\.{1,2}(\/|$)|[*:]|\/$|\.[a-z]{1,10}$/i;

function discardsWithGit({ words }: Execution): boolean {
  if (programOf(words) !== 'git') return false;
  const [subcommand, ...args] = gitSubcommand(words.slice(1));
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  switch (subcommand) {
    case 'reset':
      return has(/^--hard$/);
    case 'clean':
      return !has(/^(-[a-zA-Z]*n|--dry-run$)/);
    case 'restore':
      return !has(/^(-S|--staged)$/) || has(/^(-W|--worktree)$/);
    case 'checkout':
      return has(FORCE) || (has(PATH_OR_SEPARATOR) && !has(/^-[bB]$/));
    case 'switch':
      return has(FORCE) || has(/^--discard-changes$/);
    case 'rm':
      return has(FORCE) && !has(/^--cached$/);
    case 'stash':
      return /^(drop|clear)$/.test(args[0] ?? '');
    default:
      return false;
  }
}

/** Why the command may destroy work that neither git nor undo can bring back. */
export function lossOf({ executions }: CommandAnalysis, folders: Folders): string | undefined {
  if (wipesProject(executions, folders)) return 'It may wipe the project or its history, with no undo.';
  return executions.some(discardsWithGit) ? 'It may discard uncommitted work, with no undo.' : undefined;
}
