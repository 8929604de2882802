import { proposalsOf } from '../agent/approval/ask';
import { listOf } from '../agent/prompt/next-prompt';
import type { FileProposal } from '../domain/approval';
import { hasCode, messageOf } from '../domain/errors';
import { type Disposable, DisposableStore } from '../domain/lifecycle';
import { Queue } from '../domain/queue';
import type { Session } from '../domain/session';
import { joinMoves } from '../edits/summary';
import type { Host } from './host';
import { listGrants } from './intents/grants';
import { exportTask, searchHistory } from './intents/history';
import { carryOut } from './intents/intents';
import type { SessionParts } from './parts';
import { tidyUp } from './project/housekeeping';
import { openCore } from './project/project';
import { Confirmations } from './tasks/confirmations';
import type { OpenTask } from './tasks/open-task';
import { OpenTasks } from './tasks/open-tasks';
import { searchMentions } from './views/mention-search';
import { previewPrompt } from './views/preview';
import { StateFeed } from './views/state-feed';

export interface OpenSession extends Session, Disposable {
  parts: SessionParts;
  /** Call when a settings file, a setting or the providers have changed. */
  reload(): Promise<void>;
  /**
   * Takes up the tasks that were under way when the window closed, and shows `shownId` if it still exists.
   * Returns the ids of those that another process holds.
   */
  restore(shownId?: string): Promise<string[]>;
}

async function changesOf({ task, bench }: OpenTask, changeSetId?: string): Promise<FileProposal[]> {
  const previewed = task.previewed.find(({ id }) => id === changeSetId);
  const sandbox = changeSetId === undefined ? bench.sandbox : undefined;
  const files =
    previewed?.files ??
    (await sandbox?.compare())?.changes ??
    (await bench.edits.history(task.id, changeSetId));
  return joinMoves(files).map(({ path, movedFrom, before, after }) => ({
    itemId: path,
    path,
    movedFrom,
    before,
    after,
  }));
}

async function restore({ core, desk }: SessionParts, shownId?: string): Promise<string[]> {
  const held: string[] = [];
  const wanted = (await core.tasks.all()).filter(({ id, unfinished }) => unfinished || id === shownId);
  for (const { id } of wanted) {
    try {
      const open = await desk.load(id);
      if (id === shownId || !desk.current) await desk.show(open);
      open.runner.start();
    } catch (error) {
      if (hasCode(error, 'busy')) held.push(id);
      else desk.notify(messageOf(error), 'error');
    }
  }
  return held;
}

async function recover({ core, desk }: SessionParts, damage: string[]): Promise<void> {
  const rolledBack = await core.bench.edits.recover();
  if (rolledBack.length > 0)
    desk.notify(`An interrupted write to ${listOf(rolledBack)} was rolled back.`, 'warning');
  for (const warning of [...core.settings.warnings, ...damage.splice(0)]) desk.notify(warning, 'warning');
}

/** Says once of each server that it failed. */
function watchServers({ core, desk }: SessionParts): Disposable {
  const reported = new Set<string>();
  return core.external.onChange(() => {
    for (const { name, state, error } of core.external.status()) {
      if (state !== 'failed' || reported.has(name)) continue;
      reported.add(name);
      desk.notify(`The MCP server ${name} is not available: ${error}`, 'warning');
    }
  });
}

async function assemble(host: Host, owned: DisposableStore): Promise<OpenSession> {
  const damage: string[] = [];
  let onDamage = (message: string) => void damage.push(message);
  const core = owned.add(await openCore(host, (message) => onDamage(message)));
  const desk = owned.add(new OpenTasks(core));
  onDamage = (message) => void desk.notify(message, 'warning');
  const confirmations = new Confirmations(() => core.changed.emit());
  const parts = { core, desk, confirmations };
  const feed = owned.add(new StateFeed(parts));
  owned.add(watchServers(parts));
  await Promise.all([recover(parts, damage), feed.refresh()]);
  // The terminal tidies up after its task, where it holds no request back.
  const tidying = host.attendance === 'panel' ? tidyUp(core) : undefined;
  owned.add({ dispose: () => tidying });

  // One at a time, so that two quick messages cannot each start a task.
  const messages = new Queue();
  return {
    parts,
    state: () => feed.state(),
    chat: () => desk.chat.items(),
    onEvent: desk.events.subscribe,
    async dispatch(intent) {
      const act = () => carryOut(parts, intent);
      await (intent.type === 'send' ? messages.run(act) : act()).finally(() => feed.refresh());
      await desk.chat.flushed();
    },
    history: (query) => searchHistory(parts, query),
    exportTask: (id) => exportTask(parts, id),
    previewPrompt: (draft) => previewPrompt(core, desk.current, draft),
    promptToPaste: () => desk.current && core.paste.promptOf(desk.current.task.id),
    mentions: (prefix) => searchMentions(desk.current?.bench ?? core.bench, prefix),
    grants: () => listGrants(parts),
    facts: async (query) => ({
      facts: await core.memory.search(query),
      conflicts: await core.memory.conflicts(),
    }),
    proposals() {
      const task = desk.current?.task;
      return task ? (confirmations.of(task.id)?.proposals ?? proposalsOf(task.phase)) : [];
    },
    changes: async (changeSetId) => (desk.current ? changesOf(desk.current, changeSetId) : []),
    output: async (id) => desk.current?.runner.services.outputs.read(id),
    async reload() {
      await core.reloadSettings();
      await feed.refresh();
    },
    restore: (shownId) => restore(parts, shownId),
    dispose: () => owned.dispose(),
  };
}

/** One project's agent, for either front end. */
export function openSession(host: Host): Promise<OpenSession> {
  return DisposableStore.build((owned) => assemble(host, owned));
}
