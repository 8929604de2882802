import path from 'node:path';
import { git } from '../platform/git';

const MAX_SUBJECT = 72;
const MAX_LISTED = 20;
const VERBS: Record<string, string> = { A: 'Add', '?': 'Add', C: 'Add', D: 'Remove', R: 'Rename' };

export interface PendingChange {
  verb: string;
  /** From the repository's top. */
  path: string;
  from?: string;
}

/** What a commit would hold: the staged changes, or all changes when none is staged. */
export async function pendingChanges(repository: string): Promise<PendingChange[]> {
  const fields = (await git(repository, ['status', '--porcelain', '-z', '--untracked-files=all'])).split(
    '\0',
  );
  const staged: PendingChange[] = [];
  const unstaged: PendingChange[] = [];
  for (let field = fields.shift(); field; field = fields.shift()) {
    const [inIndex = ' ', inTree = ' '] = field;
    const from = /[RC]/.test(inIndex + inTree) ? fields.shift() : undefined;
    const isStaged = !' ?'.includes(inIndex);
    const verb = VERBS[isStaged ? inIndex : inTree] ?? 'Update';
    (isStaged ? staged : unstaged).push({
      verb,
      path: field.slice(3),
      from: verb === 'Rename' ? from : undefined,
    });
  }
  return staged.length > 0 ? staged : unstaged;
}

function sharedFolder(files: string[]): string {
  let folder = path.posix.dirname(files[0] ?? '');
  while (folder !== '.' && !files.every((file) => file.startsWith(`${folder}/`)))
    folder = path.posix.dirname(folder);
  return folder;
}

/** A commit message from the names of the files alone. */
export function describeChanges(changes: PendingChange[]): string {
  const lines = changes.map(({ verb, path, from }) => `${verb} ${from ? `${from} to ` : ''}${path}`);
  if (lines.length === 1) return lines.join();
  const verbs = [...new Set(changes.map(({ verb }) => verb))];
  const list = new Intl.ListFormat('en-GB');
  const clauses = verbs.map((verb, place) => {
    const names = changes
      .filter((change) => change.verb === verb)
      .map((change) => path.posix.basename(change.path));
    return `${place === 0 ? verb : verb.toLowerCase()} ${list.format(new Set(names))}`;
  });
  const folder = sharedFolder(changes.map((change) => change.path));
  const counted = `${verbs.length === 1 ? verbs[0] : 'Update'} ${changes.length} files${folder === '.' ? '' : ` in ${folder}`}`;
  const named = clauses.join('; ');
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  const body = [...lines.slice(0, MAX_LISTED), ...more].map((line) => `- ${line}`).join('\n');
  return `${named.length <= MAX_SUBJECT ? named : counted}\n\n${body}`;
}
