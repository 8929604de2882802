import type { Disposable } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';

const PAUSE_MILLISECONDS = 300;

/** A proposed file as it stands after the user has typed into it. */
export interface ProposalRevision {
  approvalId: string;
  itemId: string;
  path: string;
  after: string;
}

/** Passes on the latest text of each file once the typing pauses, or at once when asked. */
export class TypedText implements Disposable {
  private readonly unsent = new Map<string, ProposalRevision>();
  private readonly sends = new Queue();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly send: (revision: ProposalRevision) => Promise<unknown>,
    private readonly warn: (error: unknown) => void,
  ) {}

  note(revision: ProposalRevision): void {
    this.unsent.set(revision.itemId, revision);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), PAUSE_MILLISECONDS);
  }

  /** Resolves when everything typed so far has arrived. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    for (const revision of this.unsent.values()) this.sends.run(() => this.send(revision)).catch(this.warn);
    this.unsent.clear();
    return this.sends.drained();
  }

  dispose(): Promise<void> {
    return this.flush();
  }
}
