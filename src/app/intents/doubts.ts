import { findEmptyMentions } from '../../agent/prompt/mentions';
import { FreeCodeError } from '../../domain/errors';
import { listOf } from '../../domain/phrases';
import { tooBroadRoot } from '../../platform/workspace/breadth';
import { excluding } from '../../platform/workspace/shareable';
import type { Asking } from '../services';

export type Doubting = 'host' | 'tasks' | 'workingCopy' | 'consent';

async function emptyMentionsIn({ open, tasks, workingCopy }: Asking<Doubting>, message: string) {
  const { workspace, compiler } = open?.copy ?? workingCopy;
  const { excluded } = open?.task ?? tasks.nextChoices;
  const sources = { workspace: excluding(workspace, () => excluded), compiler };
  const { doubts, plainWords } = await findEmptyMentions(sources, message);
  const warning = `Nothing is attached for ${listOf(plainWords)}: no file, folder or symbol has such a name.`;
  return { doubts, warnings: plainWords.length > 0 ? [warning] : [] };
}

/** Asks what must be asked before a request is spent, and throws unless the user agrees. Gives what is only worth a warning. */
export async function settleDoubts(asking: Asking<Doubting>, message = ''): Promise<string[]> {
  const { host, consent, confirm } = asking;
  const { doubts, warnings } = await emptyMentionsIn(asking, message);
  const broad = consent.toFolder ? undefined : await tooBroadRoot(host.workspace.roots, host.env);
  if (broad)
    doubts.unshift(`${broad} FreeCode chooses the files for a prompt itself, and may send any in it.`);
  if (doubts.length > 0 && !(await confirm(doubts)))
    throw new FreeCodeError('usage', `Nothing was sent. ${doubts.join(' ')}`);
  consent.toFolder = true;
  return warnings;
}

/** For text that joins a request which leaves in any case. */
export async function warnOfMentions(asking: Asking<Doubting>, message: string): Promise<void> {
  const { doubts, warnings } = await emptyMentionsIn(asking, message);
  for (const text of [...doubts, ...warnings]) asking.notify(text, 'warning');
}
