import { useEffect, useState } from 'preact/hooks';
import { type ApprovalChoices, post, remember, remembered } from '../host';

/** Outlives the card, so that a step that was unticked is still so after another view or a reload. */
export function useApprovalChoices(approvalId: string) {
  const [choices, setChoices] = useState<ApprovalChoices>(() => {
    const { approval } = remembered();
    return approval?.approvalId === approvalId
      ? approval
      : { approvalId, commands: {}, leftOut: [], scope: 'once', note: '' };
  });
  const choose = (change: Partial<ApprovalChoices>) => {
    const approval = { ...choices, ...change };
    setChoices(approval);
    remember({ approval });
  };
  useEffect(() => void post({ type: 'reviseCard', approvalId, choices: asAnswered(choices) }), [choices]);
  return [choices, choose] as const;
}

export function asAnswered({ commands, leftOut, scope, note }: ApprovalChoices) {
  const revisions = { ...commands, ...Object.fromEntries(leftOut.map((itemId) => [itemId, null])) };
  return { scope, note: note.trim() || undefined, revisions };
}
