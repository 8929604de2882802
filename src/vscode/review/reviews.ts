import * as vscode from 'vscode';
import type { OpenSession } from '../../app/session';
import type { Approval, ApprovalAnswer } from '../../domain/approval';
import { FreeCodeError } from '../../domain/errors';
import { type Disposable, DisposableStore, Emitter } from '../../domain/lifecycle';
import type { Project } from '../project';
import type { Viewer } from '../viewer';
import type { WindowState } from '../window-state';
import { FileReview } from './file-review';
import { offerLenses } from './lenses';
import { revisionOf } from './outcome';
import { PROPOSAL_SCHEME, ProposalFiles } from './proposal-files';
import { ReviewTabs } from './tabs';

type Revisions = ApprovalAnswer['revisions'];

interface Review {
  taskId: string;
  approval: Approval;
  files: FileReview[];
  /** What the user has unticked or edited on the card. */
  onCard: Revisions;
}

/** Follows the approval on show with diffs, and brings what the user does in them into its answer. */
export class Reviews implements Disposable {
  private readonly changed = new Emitter();
  private readonly cardNeeded = new Emitter();
  readonly onChange = this.changed.subscribe;
  /** The files are decided, and the rest of the card still waits. */
  readonly onCardNeeded = this.cardNeeded.subscribe;
  private readonly owned = new DisposableStore();
  private readonly files = this.owned.add(new ProposalFiles());
  private readonly tabs = this.owned.add(new ReviewTabs());
  private review?: Review;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly project: Project,
    private readonly viewer: Viewer,
    private readonly kept: WindowState,
  ) {
    this.owned.add(offerLenses((uri) => this.fileAt(uri)?.hunks() ?? [], this.onChange));
    this.owned.add(
      project.onEvent((event) => {
        if (event.type === 'state') this.follow(project.session);
        else if (event.type === 'chat' && event.item.kind === 'user') this.tabs.leftEditor();
      }),
    );
    this.owned.add(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === PROPOSAL_SCHEME) this.changed.emit();
      }),
    );
    this.owned.add(
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        if (this.fileAt(uri)) this.store();
      }),
    );
    this.inOrder(() => this.tabs.closeExcept([])).catch(project.warn);
  }

  get approval(): Approval | undefined {
    return this.review?.approval;
  }

  reviewed(): Record<string, 'accepted' | 'edited' | 'rejected'> {
    return Object.fromEntries(
      (this.review?.files ?? []).flatMap((file) => {
        const outcome = file.outcome();
        return outcome ? [[file.proposal.itemId, outcome]] : [];
      }),
    );
  }

  noteCard(approvalId: string, revisions: Revisions): void {
    if (this.review?.approval.id === approvalId) this.review.onCard = revisions;
  }

  /** One file, or all of them in the multi-file view. */
  open(itemId?: string): Promise<void> {
    return this.inOrder(async () => {
      const { files } = this.pending();
      const file = files.find(({ proposal }) => proposal.itemId === itemId);
      if (!file) return this.tabs.openAll(files.filter((each) => each.outcome() !== 'rejected'));
      await file.reopen();
      this.store();
      await this.tabs.open(file);
    });
  }

  /** Without a `line`, the whole file. */
  decide(accept: boolean, uri: vscode.Uri, line?: number): Promise<void> {
    return this.inOrder(async () => {
      const review = this.pending();
      const file = this.fileAt(uri);
      if (!file)
        throw new FreeCodeError('usage', "Put the cursor in one of FreeCode's proposed changes first.");
      if (line === undefined) file.decide(accept);
      else await file.decideHunk(accept, line);
      this.store();
      if (file.decided) await this.moveOn(review);
    });
  }

  /** The card as the user has left it, in the panel and in the diffs. */
  answerAll(accept: boolean, { id } = this.pending().approval): Promise<void> {
    const revisions = accept ? (this.review?.onCard ?? {}) : {};
    return this.answer({ approvalId: id, accept, scope: 'once', revisions });
  }

  async answer(answer: ApprovalAnswer): Promise<void> {
    const files = answer.accept && this.review?.approval.id === answer.approvalId ? this.review.files : [];
    const fromDiffs = files.flatMap((file) => {
      const revision = revisionOf(file.proposal, file.progress());
      const { itemId } = file.proposal;
      return revision === undefined || answer.revisions[itemId] === null ? [] : [[itemId, revision]];
    });
    const revisions = { ...answer.revisions, ...Object.fromEntries(fromDiffs) };
    await (await this.project.require()).dispatch({ type: 'answer', answer: { ...answer, revisions } });
  }

  dispose(): Promise<void> {
    return this.owned.dispose();
  }

  private async moveOn({ files, approval }: Review): Promise<void> {
    const left = files.filter((file) => !file.decided);
    const [next] = left;
    if (next && !this.tabs.allFilesActive) await this.tabs.open(next);
    await this.tabs.closeExcept(left);
    if (next) return;
    if (files.every((file) => file.outcome() === 'rejected')) await this.answerAll(false, approval);
    else if (approval.items.length === files.length) await this.answerAll(true, approval);
    else this.cardNeeded.emit();
  }

  private follow(session: OpenSession | undefined): void {
    const task = session?.state().task;
    const ended = this.review;
    if (task?.approval?.id === ended?.approval.id) return;
    if (ended) this.store({ answered: task?.id === ended.taskId });
    this.review = session && task?.approval && this.begin(session, task.id, task.approval);
    const { review } = this;
    void vscode.commands.executeCommand('setContext', 'freecode.reviewing', review !== undefined);
    this.changed.emit();
    this.inOrder(async () => {
      await this.tabs.closeExcept([]);
      for (const file of ended?.files ?? []) file.dispose();
      if (review && review === this.review)
        await this.tabs.present(review.files.filter((file) => !file.decided));
    }).catch(this.project.warn);
  }

  private begin(session: OpenSession, taskId: string, approval: Approval): Review {
    const earlier =
      this.kept.current.reviews.find(({ approvalId }) => approvalId === approval.id)?.files ?? {};
    const files = session
      .proposals()
      .map((proposal) => new FileReview(proposal, this.files, this.viewer, earlier[proposal.itemId]));
    return { taskId, approval, files, onCard: {} };
  }

  /** So that a review survives a reload, or a look at another task. */
  private store({ answered = false } = {}): void {
    if (!this.review) return;
    const { taskId, approval, files } = this.review;
    const touched = answered ? [] : files.filter((file) => file.touched);
    const entries = touched.map((file) => [file.proposal.itemId, file.progress()]);
    const others = this.kept.current.reviews.filter((review) => review.taskId !== taskId);
    const own =
      entries.length > 0 ? [{ taskId, approvalId: approval.id, files: Object.fromEntries(entries) }] : [];
    this.kept.update({ reviews: [...others, ...own] });
    this.changed.emit();
  }

  private pending(): Review {
    if (!this.review) throw new FreeCodeError('conflict', 'Nothing is waiting for your approval.');
    return this.review;
  }

  private fileAt(uri: vscode.Uri): FileReview | undefined {
    return this.review?.files.find(({ left, right }) => [left, right].some((side) => `${side}` === `${uri}`));
  }

  private inOrder(action: () => Promise<void>): Promise<void> {
    const result = this.queue.then(action);
    this.queue = result.catch(() => {});
    return result;
  }
}
