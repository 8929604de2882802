import type { Approval, ApprovalAnswer } from './approval';
import { makeVisible } from './visible';

/** What the user has set on the card in the panel. */
export type CardChoices = Pick<ApprovalAnswer, 'scope' | 'note' | 'revisions'>;

export const UNTOUCHED_CARD: CardChoices = { scope: 'once', revisions: {} };

/** A rejection keeps only the note. */
export function answerOf(approvalId: string, accept: boolean, card: CardChoices): ApprovalAnswer {
  return { approvalId, accept, ...(accept ? card : { ...UNTOUCHED_CARD, note: card.note }) };
}

/** What accepting would run that no diff shows and that the user has not allowed before, as it would be run. */
export function stepsToConfirm({ items }: Approval, { revisions }: CardChoices): string[] {
  return items.flatMap((item) => {
    const revision = revisions[item.id];
    if (item.kind === 'file' || revision === null || (item.allowed && revision === undefined)) return [];
    return makeVisible(item.kind === 'command' ? (revision ?? item.command) : item.title);
  });
}
