import type { FileProposal } from '../../domain/approval';
import { withLineEnds } from '../../edits/lines';

/** What the user has made of one file so far. Its texts are `asShown`. */
export interface Progress {
  /** The left side: the file with the hunks that were accepted. */
  base: string;
  /** The right side. */
  text: string;
  verdict?: 'accepted' | 'rejected';
}

/** An editor evens out line ends, so a review works without them. */
export const asShown = (text: string | null) => (text ?? '').replace(/\r\n?/g, '\n');

export const untouched = ({ before, after }: FileProposal): Progress => ({
  base: asShown(before),
  text: asShown(after),
});

export function outcomeOf(proposal: FileProposal, { text, verdict }: Progress) {
  if (verdict === 'rejected' || text === asShown(proposal.after)) return verdict;
  // With every hunk rejected, a move is still left.
  return text === asShown(proposal.before) && !proposal.movedFrom ? 'rejected' : 'edited';
}

/** The file's entry in an answer's `revisions`; undefined if it stands as proposed. */
export function revisionOf(proposal: FileProposal, progress: Progress): string | null | undefined {
  const outcome = outcomeOf(proposal, progress);
  if (outcome === 'rejected') return null;
  return outcome === 'edited' ? asWritten(proposal, progress.text) : undefined;
}

/** A text of the review, with the file's own line ends. */
function asWritten({ before, after }: FileProposal, text: string): string {
  const known = [after, before].find((side) => side !== null && asShown(side) === text);
  return known ?? withLineEnds(before ?? after ?? '', text);
}
