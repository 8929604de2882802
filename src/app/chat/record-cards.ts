import { isDeepStrictEqual } from 'node:util';
import { noteChanged, noteDone, retractCheckReport, tell } from '../../agent/prompt/next-prompt';
import { DONE, TOLD } from '../../agent/prompt/wording';
import type { RecordedSet, TaskChanges } from '../../domain/changes';
import { stands } from '../../domain/changes';
import type { ChatItem, TaskResult } from '../../domain/chat';
import { isSecretFile } from '../../domain/secret-files';
import type { ChangeStanding } from '../../domain/session';
import type { Task } from '../../domain/task';
import type { TaskEvent } from '../../domain/task-events';
import { summarize } from '../../edits/summary';
import { newId } from '../../platform/hash';
import type { ChatLog, PutCard } from './chat-log';

type ResultItem = Extract<ChatItem, { kind: 'result' }>;

const withdrawn = (reason: string): TaskResult => ({ status: 'done', verified: false, reason });
export const UNDONE: TaskResult = { ...withdrawn('These changes were taken back.'), undone: true };
const PARTLY_UNDONE = withdrawn(
  'Some of these changes were taken back, so the checks no longer speak for the rest.',
);
const REDONE_ELSEWHERE = withdrawn('These changes are back, but not on the files that were checked.');

/** Keeps the cards that speak of a task's changes true to its record, whichever process changed that. */
export class RecordCards {
  private sets: RecordedSet[] = [];
  private canRedo = false;
  private seen?: string;

  constructor(
    private readonly task: Task,
    private readonly changes: TaskChanges,
    private readonly chat: ChatLog,
    private readonly onChange: () => void,
  ) {}

  get standing(): ChangeStanding {
    const { earlierSets } = this.task.verification.work;
    const ids = this.sets.filter(stands).map(({ id }) => id);
    const hasEarlier = ids.some((id) => earlierSets.includes(id));
    const lastSetId = hasEarlier ? ids.findLast((id) => !earlierSets.includes(id)) : undefined;
    const canCommit = this.sets.some((set) => stands(set) && set.uncommitted);
    return { any: ids.length > 0, canCommit, canRedo: this.canRedo, hasEarlier, lastSetId };
  }

  /** Draws the closing card. */
  close({ result, offers, remaining, spend, milliseconds }: Extract<TaskEvent, { type: 'finished' }>): void {
    this.chat.inTurn(async (put) => {
      const setIds = (await this.changes.sets()).filter(stands).map(({ id }) => id);
      const { earlierSets } = this.task.verification.work;
      const filesAreEarlier = setIds.length > 0 && setIds.every((id) => earlierSets.includes(id));
      const basis = {
        setIds: filesAreEarlier ? [] : setIds,
        tree: this.task.verification.lastVerdict?.tree,
        result,
      };
      const files = summarize(await this.changes.files());
      const inSandbox = this.task.sandboxId !== undefined;
      await put(newId(), {
        kind: 'result',
        result,
        files,
        filesAreEarlier,
        inSandbox,
        basis,
        remaining,
        spend,
        milliseconds,
        offers,
      });
    });
  }

  /** Done by the time that the chat is flushed. */
  catchUp(): void {
    this.chat.inTurn(async (put) => {
      [this.sets, this.canRedo] = await Promise.all([this.changes.sets(), this.changes.canRedo()]);
      const seen = JSON.stringify([this.sets, this.canRedo]);
      if (seen === this.seen) return;
      this.seen = seen;
      const results = this.chat
        .items()
        .filter((item) => item.kind === 'result')
        .map((item) => this.withBasis(item));
      let moved = false;
      for (const set of this.sets) moved = (await this.drawSet(set, put)) || moved;
      if (moved) for (const item of results) await this.reviseResult(item, put);
      this.onChange();
    });
  }

  /** A closing card of version 1 spoke of the sets whose cards stand before it. */
  private withBasis(item: ResultItem): ResultItem {
    if (item.basis) return item;
    const earlier = this.chat.items().slice(0, this.chat.items().indexOf(item));
    const setIds = earlier.flatMap((card) =>
      card.kind === 'changes' && card.state === 'ok' ? card.changeSetId : [],
    );
    return { ...item, basis: { setIds, result: item.result } };
  }

  /** True if its card was out of date. */
  private async drawSet(
    { id, undone, command, unticked, paths }: RecordedSet,
    put: PutCard,
  ): Promise<boolean> {
    const state = undone ? 'undone' : 'ok';
    const shown = this.chat
      .items()
      .filter((item) => item.kind === 'changes')
      .findLast((item) => item.changeSetId === id && ['ok', 'undone', 'kept'].includes(item.state));
    if (shown) {
      if (shown.state === state && String(shown.unticked ?? []) === String(unticked)) return false;
      if (shown.state !== state && shown.state !== 'kept')
        this.tellModel(undone, paths.length > 0 ? paths : shown.files.map(({ path }) => path));
      await put(shown.id, { ...shown, state, unticked });
    } else if (command) {
      const files = summarize(await this.changes.files({ setId: id }));
      await put(id, { kind: 'changes', changeSetId: id, state, files, problems: [], command, unticked });
    }
    return Boolean(shown || command);
  }

  private tellModel(undone: boolean, all: string[]): void {
    const paths = [...new Set(all)].filter((path) => !isSecretFile(path));
    noteChanged(this.task, paths);
    retractCheckReport(this.task);
    tell(this.task, undone ? TOLD.undid(paths) : TOLD.redid(paths));
    noteDone(this.task, undone ? DONE.undid(paths) : DONE.redid(paths));
  }

  private async reviseResult(item: ResultItem, put: PutCard): Promise<void> {
    const { phase } = this.task;
    const isCurrent =
      this.chat.items().findLast(({ kind }) => kind === 'user' || kind === 'result')?.id === item.id;
    const result = await this.resultNow(item);
    const files = isCurrent ? summarize(await this.changes.files()) : item.files;
    if (!isDeepStrictEqual([result, files], [item.result, item.files]))
      await put(item.id, { ...item, result, files });
    if (isCurrent && phase.kind === 'ended' && phase.result.status === 'done') phase.result = result;
  }

  private async resultNow({ basis, result }: ResultItem): Promise<TaskResult> {
    if (basis?.result.status !== 'done') return result;
    const undone = this.sets.filter((set) => set.undone && basis.setIds.includes(set.id));
    if (undone.length > 0)
      return undone.length === basis.setIds.length
        ? UNDONE
        : ((await this.proofOfTheRest()) ?? PARTLY_UNDONE);
    if (result.reason === basis.result.reason || !basis.result.verified) return basis.result;
    return basis.tree === (await this.changes.tree()) ? basis.result : REDONE_ELSEWHERE;
  }

  /** An earlier card's, if a follow-up was taken back and the files are again those that it was about. */
  private async proofOfTheRest(): Promise<TaskResult | undefined> {
    const standing = this.sets.filter(stands).map(({ id }) => id);
    const tree = await this.changes.tree();
    return this.chat
      .items()
      .flatMap((item) => (item.kind === 'result' && item.basis) || [])
      .findLast(
        (basis) => basis.result.verified && basis.tree === tree && isDeepStrictEqual(basis.setIds, standing),
      )?.result;
  }
}
