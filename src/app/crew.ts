import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { TaskChat, TaskServices } from '../agent/ports';
import { TaskRunner } from '../agent/runner';
import { type Crew, type Member, type MemberSpec, memberSandboxIds } from '../agent/team/crew';
import type { Card } from '../domain/chat';
import { DisposableStore } from '../domain/lifecycle';
import type { Task, Team } from '../domain/task';
import { writePrivateFile } from '../platform/private-files';
import { loadTask, saveTask } from '../storage/task-store';
import { createToolbox } from '../tools/toolbox';
import type { Core } from './core';
import { landingStep, openSandboxBench } from './sandbox-bench';
import { toolingFor } from './tooling';

/** A member's cards join the lead's chat, without the buttons that would act on the lead's files. */
function asMemberCard(name: string, card: Card): Card | undefined {
  switch (card.kind) {
    case 'result':
      return name === 'planner'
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
    { name, fresh, requests }: MemberSpec,
  ): Promise<Member> {
    const folder = path.join(teamFolder(team), 'members', name);
    const task = (await loadTask(folder)) ?? fresh;
    const { sandboxId } = task;
    const bench = sandboxId ? owned.add(await openSandboxBench(core, task, sandboxId, folder)) : core.bench;
    const mode = () => (sandboxId ? core.mode() : 'plan');
    const { services } = toolingFor({ ...core, mode }, bench, {
      id: lead.id,
      grants: lead.grants,
      sandboxId,
    });
    const inherited = leadServices();
    let saving = Promise.resolve();
    const runner = new TaskRunner(task, {
      ...inherited,
      ...bench,
      editor: bench.editor,
      toolbox: owned.add(await createToolbox(services)),
      chat: memberChat(name, inherited.chat),
      leaks: bench.sandbox?.leaks ?? [],
      firstReady: true,
      mode,
      settings() {
        const settings = inherited.settings();
        // Resuming grants a ceiling anew, but a member's share is for the whole run.
        return {
          ...settings,
          ceilings: { ...settings.ceilings, requests: requests - task.turn.spentAtResume.requests },
        };
      },
      save() {
        saving = saving.catch(() => {}).then(() => saveTask(folder, task));
        return saving;
      },
    });
    owned.add(runner);
    let closing: Promise<void> | undefined;
    return {
      task,
      progress: runner.progress,
      answer: (answer) => runner.answer(answer),
      resume: () => runner.resume(),
      settled: () => runner.settled(),
      changes: async () => (await bench.sandbox?.changes()) ?? [],
      dispose: () => (closing ??= owned.dispose()),
    };
  }

  return {
    open: (team, spec) => DisposableStore.build((owned) => assemble(owned, team, spec)),
    stepFor: (files) =>
      landingStep(toolingFor(core, core.bench, { id: lead.id, grants: lead.grants }).guard, files),
    async publish(team, manifest) {
      const file = path.join(teamFolder(team), 'manifest.json');
      await writePrivateFile(file, `${await core.redactor.mask(JSON.stringify(manifest, null, 2))}\n`);
      return file;
    },
    async dismiss(team) {
      for (const id of memberSandboxIds(team.id)) await (await core.sandboxes.open(id))?.discard();
      await rm(path.join(teamFolder(team), 'members'), { recursive: true, force: true });
    },
  };
}
