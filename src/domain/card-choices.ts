import type { Approval, ApprovalAnswer, ApprovalItem } from './approval';
import { makeVisible } from './visible';

/** What the user has set on the card in the panel. */
export type CardChoices = Pick<ApprovalAnswer, 'scope' | 'note' | 'revisions'>;

export const UNTOUCHED_CARD: CardChoices = { scope: 'once', revisions: {} };

/** A rejection keeps only the note. */
export function answerOf(approvalId: string, accept: boolean, card: CardChoices): ApprovalAnswer {
  return { approvalId, accept, ...(accept ? card : { ...UNTOUCHED_CARD, note: card.note }) };
}

export const isQuestion = (item: ApprovalItem) => item.kind === 'other' && item.role === 'question';

export function isAccepted({ items }: Approval, { accept, revisions }: ApprovalAnswer): boolean {
  return accept && !items.some((item) => isQuestion(item) && revisions[item.id] === null);
}

/** The commands and other acts that stand after an item which is left out, and so will not run. */
export function skippedItems(items: ApprovalItem[], isLeftOut: (id: string) => boolean): string[] {
  const first = items.findIndex(({ id }) => isLeftOut(id));
  const acts = (item: ApprovalItem) =>
    item.kind === 'command' ? !item.isCheck : item.kind === 'other' && item.role === 'act';
  return first < 0
    ? []
    : items
        .slice(first + 1)
        .filter((item) => acts(item) && !isLeftOut(item.id))
        .map(({ id }) => id);
}

/** What accepting would run that no diff shows and that the user has not allowed before, as it would be run. */
export function stepsToConfirm({ items }: Approval, { revisions }: CardChoices): string[] {
  const skipped = skippedItems(items, (id) => revisions[id] === null);
  return items.flatMap((item) => {
    const revision = revisions[item.id];
    if (
      item.kind === 'file' ||
      skipped.includes(item.id) ||
      revision === null ||
      (item.allowed && revision === undefined)
    )
      return [];
    return makeVisible(item.kind === 'command' ? (revision ?? item.command) : item.title);
  });
}
