import { proposalsOf } from '../agent/approval/ask';
import { messageOf } from '../domain/errors';
import { DisposableStore } from '../domain/lifecycle';
import { Queue } from '../domain/queue';
import type { Session } from '../domain/session';
import { Backlog } from './backlog/backlog';
import { watchServers } from './chat/server-notices';
import type { Host } from './host';
import { addToBacklog, applyFromBacklog, gatherIntoBacklog } from './intents/backlog';
import { listGrants } from './intents/grants';
import { exportTask, findTaskId, searchHistory } from './intents/history';
import { carryOut } from './intents/intents';
import { commitMessageOf } from './intents/publish-words';
import { assertReady } from './intents/send';
import { revertTask, targetOf } from './intents/undo-newest';
import type { OpenSession } from './open-session';
import { learnFromUser } from './project/check-records';
import { writeDiagnostics } from './project/doctor';
import { adoptOrphanedSandboxes, tidyUp } from './project/housekeeping';
import { openProject } from './project/project';
import type { AnyAsking, SessionServices, Uses } from './services';
import { openMcpCaller } from './tasks/mcp-caller';
import { OpenTasks } from './tasks/open-tasks';
import { adoptSurvivors, recoverWrites, restoreTasks } from './tasks/restore';
import { appUrl } from './views/app-url';
import { changesOf } from './views/changes';
import { searchMentions } from './views/mention-search';
import { copyPrompt, previewPrompt } from './views/preview';
import { StateFeed } from './views/state-feed';

function filesOf(services: Uses<'workingCopy' | 'tasks' | 'log'>): OpenSession['files'] {
  const { workingCopy, tasks, log } = services;
  return {
    workspace: workingCopy.workspace,
    shown: () => (tasks.current?.copy ?? workingCopy).workspace,
    changed(paths) {
      workingCopy.compiler.filesChanged(paths);
      // It may have been an undo from the terminal. Recovery waits for a write that is still under way.
      recoverWrites(services).then(
        () => {
          for (const { recordCards } of tasks.open) recordCards.catchUp();
        },
        (error: unknown) => log.warn(messageOf(error)),
      );
    },
    noteUserWrite: workingCopy.edits.noteUserWrite,
  };
}

function backlogOf(services: SessionServices): OpenSession['backlog'] {
  const { backlog, tasks } = services;
  const asking: AnyAsking = {
    ...services,
    confirm: async () => false,
    notify: (...notice) => tasks.chat.notify(...notice),
  };
  return {
    onEvent: backlog.events.subscribe,
    view: () => backlog.view(),
    changes: (id) => backlog.changes(id),
    settled: () => backlog.settled(),
    add: (texts, confirm) => addToBacklog({ ...asking, confirm }, texts),
    gather: (from) => gatherIntoBacklog(asking, from),
    apply: (ids, options) => applyFromBacklog(asking, ids, options),
  };
}

/** What the panel and the terminal both drive. */
function protocolOf(services: SessionServices, feed: StateFeed): Session {
  const { tasks, workingCopy, memory, paste } = services;
  // One at a time, so that two quick messages cannot each start a task.
  const messages = new Queue();
  return {
    state: () => feed.state(),
    chat: () => tasks.chat.items(),
    onEvent: tasks.events.subscribe,
    async dispatch(intent, confirm = async () => false) {
      const act = () => carryOut(services, intent, confirm);
      await (intent.type === 'send' ? messages.run(act) : act()).finally(() => feed.refresh());
      await tasks.chat.flushed();
    },
    history: (query) => searchHistory(services, query),
    exportTask: (id) => exportTask(services, id),
    previewPrompt: (draft) => previewPrompt(services, draft),
    awaitsPaste: () => tasks.current !== undefined && paste.isAwaited(tasks.current.task.id),
    copyPrompt: () => copyPrompt(services),
    mentions: async (prefix) => searchMentions((await tasks.currentOnceOpen())?.copy ?? workingCopy, prefix),
    grants: () => listGrants(services),
    facts: async (query) => ({ facts: await memory.search(query), conflicts: await memory.conflicts() }),
    proposals: () =>
      tasks.current && !tasks.current.confirmation.approval ? proposalsOf(tasks.current.task.phase) : [],
    async changes(changeSetId) {
      const open = await tasks.currentOnceOpen();
      return open ? changesOf(open, changeSetId) : [];
    },
    output: async (id) => tasks.current && services.taskStore.outputs(tasks.current.task.id).read(id),
  };
}

async function assemble(host: Host, owned: DisposableStore): Promise<OpenSession> {
  const damage: string[] = [];
  let onDamage = (message: string) => void damage.push(message);
  const project = owned.add(await openProject(host, (message) => onDamage(message)));
  const tasks = owned.add(new OpenTasks(project));
  onDamage = (message) => void tasks.chat.notify(message, 'warning');
  const backlog = owned.add(new Backlog(project));
  const services = { ...project, tasks, backlog, consent: { toFolder: false } };
  const feed = owned.add(new StateFeed(services));
  for (const watch of watchServers(services)) owned.add(watch);
  await tasks.restoreNextChoices();
  await Promise.all([recoverWrites(services), adoptSurvivors(services), feed.refresh()]);
  for (const warning of [...project.settings.warnings, ...damage]) tasks.chat.notify(warning, 'warning');
  // The terminal tidies up after its task, where it holds no request back.
  const tidying = host.attendance === 'panel' ? tidyUp(project) : undefined;
  owned.add({ dispose: () => tidying });

  const { log, redactor, providers, access, guidance, settings, commands, taskStore, workingCopy } = project;
  const show = (id: string) => tasks.using(id, async (open) => (await tasks.show(open)).task);
  return {
    ...protocolOf(services, feed),
    ...{ log, redactor, providers, access, guidance, settings, commands },
    folders: { home: project.home, project: project.folder, ofTask: (id) => taskStore.folderOf(id) },
    files: filesOf(services),
    backlog: backlogOf(services),
    shownTask: () => tasks.current?.task,
    settled: async () => tasks.current?.runner.settled(),
    flushed: () => tasks.chat.flushed(),
    notify: (...notice) => tasks.chat.notify(...notice),
    async commitMessage(files) {
      const open = tasks.current;
      const { writes = [] } = (open && (await workingCopy.changesOf(open.task.id).recorded())) ?? {};
      return open && writes.some(({ absolute }) => files.includes(absolute))
        ? commitMessageOf(open, redactor)
        : undefined;
    },
    showTask: async (name) => show(await findTaskId(services, name)),
    async showSandbox() {
      await adoptOrphanedSandboxes(project);
      const listed = (await taskStore.all()).find(({ sandboxId }) => sandboxId !== undefined);
      if (listed) await show(listed.id);
      return listed !== undefined;
    },
    revertTarget: (direction, name) => targetOf(services, direction, name),
    revertTask: (id, direction, choices) => revertTask(services, id, direction, choices),
    appUrl: (...asked) => appUrl(services, ...asked),
    mcpCaller: () => openMcpCaller(project),
    diagnose: () => writeDiagnostics(project),
    assertReady: () => assertReady(project),
    noteUserCommand: (command) => learnFromUser(project, command),
    tidyUp: () => tidyUp(project),
    async reload() {
      await project.reloadSettings();
      await feed.refresh();
    },
    restore(shownId) {
      if (host.attendance === 'panel') backlog.resume();
      return restoreTasks(services, shownId);
    },
    dispose: () => owned.dispose(),
  };
}

/** One project's agent, for either front end. */
export function openSession(host: Host): Promise<OpenSession> {
  return DisposableStore.build((owned) => assemble(host, owned));
}
