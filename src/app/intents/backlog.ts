import { type BacklogAction, canApply, defaultTerms, isUnfinished, type Terms } from '../../domain/backlog';
import { FreeCodeError, hasCode, messageOf } from '../../domain/errors';
import { plural } from '../../domain/phrases';
import { excluding } from '../../platform/workspace/shareable';
import { itemOf } from '../backlog/backlog';
import { objectionsTo } from '../backlog/combination';
import { continueInChat, land } from '../backlog/handover';
import { tasksIn } from '../backlog/markdown-list';
import { sweep } from '../backlog/run';
import { fromFailingTests, fromProblems, fromTodos } from '../backlog/sources';
import type { AnyAsking } from '../services';
import { modeOf } from '../tasks/mode';
import { settleDoubts } from './doubts';
import { assertReady, assertRepository } from './send';

export interface Landing {
  id: string;
  isApplied: boolean;
  /** Why not, or what is left to do. */
  remark?: string;
}

const NOTHING_IN = {
  problems: 'The editor reports no problem.',
  tests: 'No test fails.',
  todos: 'No TODO or FIXME comment says what to do.',
};

const excludedIn = ({ open, tasks }: AnyAsking) => [...(open?.task ?? tasks.nextChoices).excluded];

/** A mention that attaches nothing is found out now, while somebody is there to mend it. */
export async function addToBacklog(asking: AnyAsking, texts: string[]) {
  if (texts.length === 0)
    throw new FreeCodeError('usage', 'There is no task in that. Say what you want done.');
  await assertRepository(asking);
  await settleDoubts({ ...asking, open: undefined }, texts.join('\n'));
  return asking.backlog.add(texts, excludedIn(asking));
}

export async function gatherIntoBacklog(asking: AnyAsking, from: keyof typeof NOTHING_IN) {
  const { backlog, workingCopy } = asking;
  await assertRepository(asking);
  const excluded = excludedIn(asking);
  const workspace = excluding(workingCopy.workspace, () => excluded);
  const texts = await {
    problems: () => fromProblems(workspace, workingCopy.editor),
    todos: () => fromTodos(workspace, backlog.signal),
    tests: () => fromFailingTests(backlog.workshop, excluded, backlog.signal),
  }[from]();
  if (texts.length === 0) throw new FreeCodeError('not-found', NOTHING_IN[from]);
  return backlog.add(texts, excluded);
}

async function start(asking: AnyAsking, terms: Terms): Promise<void> {
  await assertReady(asking);
  await assertRepository(asking);
  if (modeOf(asking, {}) === 'plan')
    throw new FreeCodeError(
      'usage',
      'The backlog edits and runs checks, which plan-only mode does not allow.',
    );
  if (asking.providers.active().some(({ kind, folder }) => kind === 'paste' && !folder))
    throw new FreeCodeError(
      'usage',
      'The backlog runs unattended, so it cannot wait for pasted replies. Choose another provider.',
    );
  await settleDoubts(asking);
  await asking.backlog.start(terms);
}

/** Checks the tasks together, and lands those that pass, in the backlog's order. */
export async function applyFromBacklog(
  asking: AnyAsking,
  ids: string[],
  { commit, allows }: { commit: boolean; allows: Terms['allows'] },
): Promise<Landing[]> {
  const { backlog } = asking;
  const { store, workshop, signal } = backlog;
  const state = await store.read();
  const unready = ids.map((id) => itemOf(state, id)).find((item) => !canApply(item));
  if (unready) {
    const why = isUnfinished(unready)
      ? 'is not finished'
      : unready.state === 'done'
        ? 'changed nothing'
        : `is ${unready.state}`;
    throw new FreeCodeError('usage', `Nothing was written: task ${unready.id} ${why}.`);
  }
  const items = state.items.filter(({ id }) => ids.includes(id));
  const objections = await objectionsTo(
    { store, workshop, signal, terms: { ...defaultTerms(1), allows } },
    items,
  );
  const landings: Landing[] = [];
  for (const item of items) {
    const { id } = item;
    const objection = objections.get(id);
    const landing = objection
      ? { id, isApplied: false, remark: objection }
      : await land(asking, backlog, item, commit).then(
          (remark) => ({ id, isApplied: true, remark }),
          (error: unknown) => {
            if (!hasCode(error, 'conflict')) throw error;
            return { id, isApplied: false, remark: messageOf(error) };
          },
        );
    await store.change(({ items: now }) => {
      const stored = now.find((each) => each.id === id);
      const result = { status: 'failed', verified: false, reason: landing.remark ?? '' } as const;
      Object.assign(stored ?? {}, landing.isApplied ? { state: 'applied' } : { state: 'conflict', result });
    });
    landings.push(landing);
  }
  await sweep(backlog);
  return landings;
}

async function carryOn(asking: AnyAsking, id: string): Promise<void> {
  const { backlog } = asking;
  const item = itemOf(await backlog.store.read(), id);
  if (isUnfinished(item)) throw new FreeCodeError('usage', 'That task is not finished.');
  if (item.state === 'applied') {
    if (!(await asking.taskStore.load(id)))
      throw new FreeCodeError('not-found', 'That task has been deleted from History.');
    return asking.tasks.using(id, async (open) => void (await asking.tasks.show(open)));
  }
  await continueInChat(asking, backlog, item);
  await backlog.remove(id);
}

/** `/backlog` shows it, and `/backlog TASK` adds to it. */
export async function backlogCommand(asking: AnyAsking, argument: string): Promise<void> {
  if (!argument) return asking.tasks.events.emit({ type: 'reveal', what: 'backlog' });
  const added = await addToBacklog(asking, tasksIn(argument));
  asking.notify(`Added ${plural(added.length, 'task')} to the backlog.`);
}

export async function actOnBacklog(asking: AnyAsking, action: BacklogAction): Promise<void> {
  const { backlog } = asking;
  switch (action.do) {
    case 'add':
      return void (await addToBacklog(asking, tasksIn(action.text)));
    case 'gather':
      return void (await gatherIntoBacklog(asking, action.from));
    case 'edit':
      return backlog.again(action.id, action.text);
    case 'again':
      return backlog.again(action.id);
    case 'move':
      return backlog.move(action.id, action.by);
    case 'remove':
      return backlog.remove(action.id);
    case 'continue':
      return carryOn(asking, action.id);
    case 'start':
      return start(asking, action.terms);
    case 'stop':
      return backlog.stop();
    case 'apply': {
      const landings = await applyFromBacklog(asking, action.ids, {
        commit: action.commit,
        allows: 'checks',
      });
      const { items } = await backlog.view();
      const titleOf = (id: string) =>
        items
          .find((item) => item.id === id)
          ?.text.split('\n', 1)[0]
          ?.slice(0, 80);
      const uncommitted = landings.flatMap(({ id, isApplied, remark }) =>
        isApplied && remark ? `"${titleOf(id)}" is applied. ${remark}` : [],
      );
      if (uncommitted.length > 0) throw new FreeCodeError('conflict', uncommitted.join('\n'));
    }
  }
}
