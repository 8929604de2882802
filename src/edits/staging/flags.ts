import type { ChangeFlag } from '../../domain/changes';
import { filledLines } from '../lines';
import { newSyntaxFault } from '../syntax/faults';
import type { DraftFile } from './draft';

const SHRINK = { keptShare: 0.5, lostLines: 10 };

/** `original` is the text that the file had, under this name or the one it moved from. */
export async function flagsFor(
  file: DraftFile,
  original: string | null,
  seenWhole: boolean,
): Promise<ChangeFlag[]> {
  const flags: ChangeFlag[] = [];
  const { path, after } = file;
  if (file.unsaved) {
    const text =
      after === null
        ? 'Has unsaved changes. Undo brings them back.'
        : 'Has unsaved changes, which are kept and saved.';
    flags.push({ kind: 'unsaved', text });
  }
  if (after === null || file.binary) return flags;
  const [had, has] = [filledLines(original ?? '').length, filledLines(after).length];
  if (file.overwritten && had > 0 && !seenWhole) {
    flags.push({ kind: 'unseen-overwrite', text: 'Replaces a file that the model has not seen in full.' });
  }
  if (has < had * SHRINK.keptShare && (had - has >= SHRINK.lostLines || has === 0)) {
    flags.push({ kind: 'sharp-shrink', text: `Shrinks the file from ${had} lines to ${has}.` });
  }
  const fault = await newSyntaxFault(path, original, after);
  if (fault) flags.push({ kind: 'syntax-error', text: `Adds a syntax error near line ${fault.line}.` });
  return flags;
}
