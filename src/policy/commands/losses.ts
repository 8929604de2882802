import type { CommandAnalysis, Execution } from './analysis';
import { programOf } from './script';
import { type Folders, wipesProject } from './wipes';
import { gitSubcommand } from './wrappers';

// git takes any unambiguous start of a long option.
const FORCE = /^(-[a-z]*f|--f(o|or|orc|orce)?$)/;
/** With one of these, `git checkout` refuses paths. */
const NAMES_BRANCH = /^(-q?[bBt]|--(orphan|detach|track))$/;
const CHANGES_NOTHING = /^(-q?|--(quiet|no-track|help))$/;

/** A bare name may be a branch or a path, and nothing in its spelling tells which. */
function onlySwitches(args: string[]): boolean {
  const rest = args.filter((arg) => !CHANGES_NOTHING.test(arg));
  const flags = rest.filter((arg) => arg.startsWith('-'));
  return flags.length > 0 ? flags.every((flag) => NAMES_BRANCH.test(flag)) : rest.length === 0;
}

function discardsWithGit({ words }: Execution): boolean {
  if (programOf(words) !== 'git') return false;
  const [subcommand, ...args] = gitSubcommand(words.slice(1));
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  switch (subcommand) {
    case 'reset':
      return has(/^--h(a|ar|ard)?$/);
    case 'clean':
      return !has(/^(-[dfiqxX]*n|--dry-run$)/);
    case 'restore':
      return !has(/^(-S|--staged)$/) || has(/^(-[a-zA-Z]*W|--w)/);
    case 'checkout':
      return !onlySwitches(args);
    case 'checkout-index':
    case 'submodule':
    case 'worktree':
    case 'mv':
      return has(FORCE);
    case 'read-tree':
      return has(/^--reset$/) && has(/^-u$/);
    case 'switch':
      return has(FORCE) || has(/^--di/);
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
