import { rm } from 'node:fs/promises';
import path from 'node:path';
import { judge } from '../../agent/phases/verify';
import type { TaskChat, TaskServices } from '../../agent/ports';
import { TaskRunner } from '../../agent/runner';
import {
  type Crew,
  leftOf,
  type Member,
  type MemberSpec,
  memberSandboxIds,
  PLANNER,
} from '../../agent/team/roster';
import type { Card } from '../../domain/chat';
import { DisposableStore } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';
import type { Task, Team } from '../../domain/task';
import { writePrivateFile } from '../../platform/private-files';
import { loadTask, saveTask } from '../../storage/task-store';
import { createToolbox } from '../../tools/toolbox';
import type { Core } from '../project/project';
import { landingStep, openSandboxCopy, stopCommands } from './sandbox-copy';
import { toolingFor } from './tooling';

/** A member's cards join the lead's chat, without the buttons that would act on the lead's files. */
function asMemberCard(name: string, card: Card): Card | undefined {
  switch (card.kind) {
    case 'result':
      return name === PLANNER
        ? undefined
        : { kind: 'notice', level: 'info', text: `**${name}**: ${card.result.reason}`, offers: [] };
    case 'changes': {
      const title = `${name} changed ${card.files.map((file) => file.path).join(', ')}`;
      return {
        kind: 'tool',
        title,
        state: card.state === 'undone' ? 'skipped' : card.state,
        detail: card.problems.join('\n'),
        places: [],
      };
    }
    case 'notice':
      return undefined;
    default:
      return card;
  }
}

function memberChat(name: string, chat: TaskChat): TaskChat {
  return {
    get: (id) => chat.get(id),
    items: () => chat.items(),
    put(id, card) {
      const shown = asMemberCard(name, card);
      if (shown) chat.put(card.kind === 'changes' ? `${name}-${id}` : id, shown);
    },
  };
}

/** Members share the lead's id, and with it its grants, outputs, commands and place in line. */
export function createCrew(core: Core, lead: Task, leadServices: () => TaskServices): Crew {
  const teamFolder = (team: Team) => path.join(core.tasks.folderOf(lead.id), 'teams', team.id);

  async function assemble(
    owned: DisposableStore,
    team: Team,
    { name, fresh, ceilings, spread = false }: MemberSpec,
  ): Promise<Member> {
    const folder = path.join(teamFolder(team), 'members', name);
    const task = (await loadTask(folder)) ?? fresh;
    const { sandboxId } = task;
    const bench = sandboxId ? owned.add(await openSandboxCopy(core, task, sandboxId, folder)) : core.bench;
    const mode = () => (sandboxId ? core.mode() : 'plan');
    const { services } = toolingFor({ ...core, mode }, bench, {
      id: lead.id,
      grants: lead.grants,
      sandboxId,
    });
    const inherited = leadServices();
    const leaks = bench.sandbox?.leaks ?? [];
    const saves = new Queue();
    const runner = new TaskRunner(task, {
      ...inherited,
      ...bench,
      editor: bench.editor,
      toolbox: owned.add(await createToolbox(services)),
      chat: memberChat(name, inherited.chat),
      leaks,
      firstReady: spread,
      mode,
      settings() {
        const settings = inherited.settings();
        // Resuming grants a ceiling anew, but a member's share is for the whole run.
        const { dollars = settings.ceilings.dollars, ...left } = leftOf(ceilings, task.turn.spentAtResume);
        return { ...settings, ceilings: { ...left, dollars } };
      },
      save: () => saves.run(() => saveTask(folder, task)),
    });
    owned.add(runner);
    let closing: Promise<void> | undefined;
    return {
      task,
      progress: runner.progress,
      leaks,
      answer: (answer) => runner.answer(answer),
      resume: () => runner.resume(),
      settled: () => runner.settled(),
      judge: (work) => judge({ task: { ...task, work }, services: runner.services }),
      changes: async () =>
        ((await bench.sandbox?.compare())?.changes ?? []).filter((file) =>
          task.work.changed.includes(file.path),
        ),
      dispose: () => (closing ??= owned.dispose()),
    };
  }

  return {
    open: (team, spec) => DisposableStore.build((owned) => assemble(owned, team, spec)),
    stepFor: (files) =>
      landingStep(toolingFor(core, core.bench, { id: lead.id, grants: lead.grants }).guard, files),
    async publish(team, name, text) {
      const file = path.join(teamFolder(team), name);
      await writePrivateFile(file, await core.redactor.mask(text));
      return file;
    },
    async dismiss(team) {
      await stopCommands(core, lead.id);
      for (const id of memberSandboxIds(team.id)) await (await core.sandboxes.open(id))?.discard();
      await rm(path.join(teamFolder(team), 'members'), { recursive: true, force: true });
    },
  };
}
