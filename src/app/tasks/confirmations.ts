import type { Approval, ApprovalAnswer, FileProposal } from '../../domain/approval';
import { newId } from '../../platform/hash';

interface Confirmation {
  approval: Approval;
  proposals: FileProposal[];
  onAccept(answer: ApprovalAnswer): Promise<void>;
}

/** Cards for what the user asked for and must see before it happens, such as a pull request. One for each task. */
export class Confirmations {
  private readonly pending = new Map<string, Confirmation>();

  constructor(private readonly onChange: () => void) {}

  ask(
    taskId: string,
    card: Pick<Approval, 'title' | 'items'> & { proposals?: FileProposal[] },
    onAccept: Confirmation['onAccept'],
  ): void {
    const { title, items, proposals = [] } = card;
    this.pending.set(taskId, {
      approval: { id: newId(), title, items, grantable: false },
      proposals,
      onAccept,
    });
    this.onChange();
  }

  of(taskId: string): Confirmation | undefined {
    return this.pending.get(taskId);
  }

  withdraw(taskId: string): void {
    if (this.pending.delete(taskId)) this.onChange();
  }

  /** False if the answer is to some other card. */
  async answer(taskId: string, answer: ApprovalAnswer): Promise<boolean> {
    const confirmation = this.pending.get(taskId);
    if (confirmation?.approval.id !== answer.approvalId) return false;
    this.withdraw(taskId);
    if (answer.accept) await confirmation.onAccept(answer);
    return true;
  }
}
