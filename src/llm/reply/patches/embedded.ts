import { Doubt, type Fields } from '../reading';
import { matchAt } from '../text';
import { BLOCK_OPENS, readBlock } from './blocks';
import { DIFF_OPENS, readDiff } from './diffs';

/** The changes in an action's `diff` or `patch` field: edit blocks, a diff, or bare hunks of `file`. */
export function readPatchText(patch: string, file: string | undefined): Fields[] {
  const unreadable = { type: 'edit', file, diff: new Doubt('give "old" and "new"') };
  const text = /^\s*@@/.test(patch) && file ? `--- ${file}\n+++ ${file}\n${patch.trimStart()}` : patch;
  const diff = matchAt(DIFF_OPENS, text, 0);
  let opening = matchAt(BLOCK_OPENS, text, 0);
  const changes: Fields[] = [];
  if (diff && (!opening || diff.index < opening.index)) {
    const { changes: hunks } = readDiff(text, diff.index, { enclosed: true, ending: 'whole' });
    return hunks.length > 0 ? hunks : [unreadable];
  }
  while (opening) {
    const { fields, end } = readBlock(text, opening);
    changes.push(fields ? { type: 'edit', file, ...fields } : unreadable);
    opening = matchAt(BLOCK_OPENS, text, end);
  }
  return changes.length > 0 ? changes : [unreadable];
}
