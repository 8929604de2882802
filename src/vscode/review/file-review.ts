import * as vscode from 'vscode';
import type { FileProposal } from '../../domain/approval';
import type { Disposable } from '../../domain/lifecycle';
import type { Hunk } from '../../edits/lines';
import { newId } from '../../platform/hash';
import type { Comparison, Viewer } from '../viewer';
import { baseWith, hunkNear, hunksOf, proposalWithout } from './hunks';
import { asShown, outcomeOf, type Progress, untouched } from './outcome';
import { PROPOSAL_SCHEME, type ProposalFiles } from './proposal-files';

/** One file of a pending approval. Accepting a hunk changes the diff's left side, rejecting one its right. */
export class FileReview implements Comparison, Disposable {
  readonly path: string;
  readonly left: vscode.Uri;
  readonly right: vscode.Uri;
  private base: string;
  private verdict: Progress['verdict'];

  constructor(
    readonly proposal: FileProposal,
    private readonly files: ProposalFiles,
    private readonly viewer: Viewer,
    { base, text, verdict }: Progress = untouched(proposal),
  ) {
    this.path = proposal.path;
    this.base = base;
    this.verdict = verdict;
    this.left = viewer.add(proposal.movedFrom ?? this.path, base);
    this.right = vscode.Uri.from({ scheme: PROPOSAL_SCHEME, path: `/${this.path}`, query: newId() });
    files.add(this.right, text);
  }

  get decided(): boolean {
    return this.verdict !== undefined;
  }

  get differs(): boolean {
    return this.base !== this.files.text(this.right);
  }

  get touched(): boolean {
    return this.outcome() !== undefined || this.base !== asShown(this.proposal.before);
  }

  progress(): Progress {
    return { base: this.base, text: this.files.text(this.right), verdict: this.verdict };
  }

  outcome(): ReturnType<typeof outcomeOf> {
    return outcomeOf(this.proposal, this.progress());
  }

  hunks(): Hunk[] {
    return this.decided ? [] : hunksOf(this.base, this.files.text(this.right));
  }

  decide(accept: boolean): void {
    this.verdict = accept ? 'accepted' : 'rejected';
  }

  async decideHunk(accept: boolean, line: number): Promise<void> {
    const text = this.files.text(this.right);
    const hunk = hunkNear(this.hunks(), line);
    if (!hunk) return this.decide(accept);
    if (accept) this.setBase(baseWith(this.base, text, hunk));
    else await this.files.edit(this.right, proposalWithout(this.base, text, hunk));
    // What is left of the proposal stands.
    if (this.hunks().length === 0) this.decide(true);
  }

  /** Takes a decision back. The user's own edits stay. */
  async reopen(): Promise<void> {
    if (!this.decided) return;
    const { before, after } = this.proposal;
    this.verdict = undefined;
    this.setBase(asShown(before));
    if (!this.differs) await this.files.edit(this.right, asShown(after));
  }

  dispose(): void {
    this.files.forget(this.right);
    this.viewer.forget(this.left);
  }

  private setBase(base: string): void {
    this.base = base;
    this.viewer.update(this.left, base);
  }
}
