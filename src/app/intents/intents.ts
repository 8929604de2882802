import { FreeCodeError } from '../../domain/errors';
import type { Intent } from '../../domain/session';
import type { SessionParts } from '../parts';
import { revokeGrant } from './grants';
import { deleteTask, renameTask, showTask } from './history';
import { commit } from './publish';
import { applySandbox, discardSandbox } from './sandbox';
import { resumeTask, sendMessage } from './send';
import { submit } from './slash/commands';
import { undo } from './undo';

type Of<T extends Intent['type']> = Extract<Intent, { type: T }>;
type Handlers = { [T in Intent['type']]: (parts: SessionParts, intent: Of<T>) => unknown };

function runningCommand({ core }: SessionParts, id: string) {
  const command = core.commands.running().find(({ request }) => request.id === id);
  if (!command) throw new FreeCodeError('conflict', 'That command has already ended.');
  return command;
}

const OFFERS: Record<Of<'takeOffer'>['offer'], (parts: SessionParts) => Promise<void>> = {
  resume: resumeTask,
  'ask-for-edits': (parts) => sendMessage(parts, 'Make the edits now.'),
  async 'mark-known'({ desk }) {
    const { task, runner } = desk.require();
    await runner.services.project.markKnown(task.work.latest.flatMap((run) => run.failures));
    await runner.rejudge();
  },
  async 'accept-test-changes'({ desk }) {
    const { task, runner } = desk.require();
    task.work.testChangesAccepted = true;
    await runner.rejudge();
  },
  async 'force-undo'(parts) {
    const { blockedUndo } = parts.desk.require();
    if (blockedUndo) await undo(parts, { ...blockedUndo, force: true });
  },
  'apply-sandbox': applySandbox,
  'discard-sandbox': discardSandbox,
};

const HANDLERS: Handlers = {
  send: (parts, { text }) => submit(parts, text),
  async stop({ desk, confirmations }) {
    const { task, runner } = desk.require();
    confirmations.withdraw(task.id);
    await runner.stop();
  },
  sendNow: ({ desk }) => desk.require().runner.sendNow(),
  async retryNow(parts) {
    await parts.core.scheduler.retryNow();
    if (parts.desk.current?.task.phase.kind === 'paused') await resumeTask(parts);
  },
  async answer({ desk, confirmations }, { answer }) {
    const { task, runner } = desk.require();
    if (!(await confirmations.answer(task.id, answer))) await runner.answer(answer);
  },
  takeOffer: (parts, { offer }) => OFFERS[offer](parts),
  editQueued: ({ desk }, { id, text }) => desk.require().runner.editQueued(id, text),
  pasteReply: ({ core, desk }, { text }) => core.paste.answer(desk.require().task.id, text),
  typeIntoCommand: (parts, { id, text }) => runningCommand(parts, id).type(text),
  extendCommand: (parts, { id }) => runningCommand(parts, id).extend(),
  stopCommand: (parts, { id }) => runningCommand(parts, id).stop(),
  undo: (parts, { changeSetId }) => undo(parts, { changeSetId }),
  commit,
  newTask: ({ desk }) => desk.show(undefined),
  openTask: (parts, { id }) => showTask(parts, id),
  renameTask: (parts, { id, title }) => renameTask(parts, id, title),
  deleteTask: (parts, { id }) => deleteTask(parts, id),
  setMode({ core }, { mode }) {
    core.switches.mode = mode;
  },
  chooseProvider: ({ core }, { id, model }) => core.providers.prefer(id, model),
  markFile({ core: { switches } }, { path, mark }) {
    for (const list of ['pinned', 'excluded'] as const) {
      switches[list] = [
        ...switches[list].filter((marked) => marked !== path),
        ...(mark === list ? [path] : []),
      ];
    }
  },
  trustProject: ({ core }, { digest }) => core.settings.agreeTo(digest),
  revokeGrant: (parts, { key }) => revokeGrant(parts, key),
  saveFact({ core: { memory } }, { id, text }) {
    if (!id) return memory.add({ kind: 'fact', text, source: 'user' });
    return text.trim() ? memory.change(id, text, { by: 'user' }) : memory.remove(id, { by: 'user' });
  },
};

export async function carryOut<T extends Intent['type']>(
  parts: SessionParts,
  intent: Of<T> & { type: T },
): Promise<void> {
  const handler: Handlers[T] = HANDLERS[intent.type];
  await handler(parts, intent);
}
