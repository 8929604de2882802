import { toEntries } from '../actions';
import { DIFF_OPENS, readDiff } from '../patches/diffs';
import type { Reader } from '../reading';

/** Unified diffs and `*** Begin Patch` texts. */
export const diffReader: Reader = {
  opens: DIFF_OPENS,
  read({ text, opening, before, cutOff }) {
    const enclosed = /(```|~~~)(diff|patch|udiff)?\s*$/i.test(before.slice(-40));
    const { changes, end, cutIn } = readDiff(text, opening.index, {
      enclosed,
      ending: cutOff ? 'cut' : 'unknown',
    });
    if (changes.length === 0 && !cutIn) return { kind: 'miss', end };
    const entries = changes.flatMap((change) => toEntries(change));
    const cutAt = cutIn && `inside the diff of ${cutIn}`;
    return {
      kind: 'answer',
      answer: { form: 'patch', entries, repairs: ['Read a diff as edits'], cutAt },
      end,
    };
  },
};
