import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { TaskServices } from '../../agent/ports';
import type { Member, MemberSpec, Roster } from '../../agent/team/roster';
import { leftOf, memberSandboxIds } from '../../agent/team/roster';
import { DisposableStore } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';
import type { Team } from '../../domain/task';
import { writePrivateFile } from '../../platform/private-files';
import { loadTask, saveTask } from '../../storage/task-store';
import type { ProjectServices } from '../project/project';
import { landingStep, openSandboxCopy, stopCommands } from './sandbox-copy';
import { createRunner } from './task-runner';
import type { Caller } from './tooling';
import { guardFor } from './tooling';

/** Members share the lead's id, and with it its mode, grants, outputs, commands and place in line. */
export function createRoster(
  project: ProjectServices,
  lead: Caller,
  { emit, lastCommand }: Pick<TaskServices, 'emit' | 'lastCommand'>,
): Roster {
  const teamFolder = (team: Team) => path.join(project.taskStore.folderOf(lead.id), 'teams', team.id);

  async function assemble(
    owned: DisposableStore,
    team: Team,
    { name, fresh, ceilings, spread }: MemberSpec,
  ): Promise<Member> {
    const folder = path.join(teamFolder(team), 'members', name);
    const task = (await loadTask(folder)) ?? fresh;
    const { sandboxId } = task;
    const copy = sandboxId
      ? owned.add(await openSandboxCopy(project, task, sandboxId, folder))
      : project.workingCopy;
    const saves = new Queue();
    const runner = await createRunner(project, owned, {
      task,
      copy,
      caller: sandboxId ? lead : { ...lead, mode: () => 'plan' },
      roster,
      lastCommand,
      firstReady: spread,
      emit: (event) => emit({ type: 'member', name, event }),
      save: () => saves.run(() => saveTask(folder, task)),
      settings() {
        const settings = project.settings.current;
        // Resuming grants a ceiling anew, but a member's share is for the whole run.
        const { dollars = settings.ceilings.dollars, ...left } = leftOf(ceilings, task.turn.spentAtResume);
        return { ...settings, ceilings: { ...left, dollars } };
      },
    });
    const { verification } = runner.services;
    let closing: Promise<void> | undefined;
    return {
      task,
      verification,
      progress: runner.progress,
      leaks: copy.sandbox?.leaks ?? [],
      answer: (answer) => runner.answer(answer),
      resume: () => runner.resume(),
      settled: () => runner.settled(),
      async changes() {
        const own = await verification.changedPaths();
        return ((await copy.sandbox?.compare())?.changes ?? []).filter((file) => own.includes(file.path));
      },
      dispose: () => (closing ??= owned.dispose()),
    };
  }

  const roster: Roster = {
    open: (team, spec) => DisposableStore.build((owned) => assemble(owned, team, spec)),
    stepFor: (files) => landingStep(guardFor(project, project.workingCopy, lead), files),
    async publish(team, name, text) {
      const file = path.join(teamFolder(team), name);
      await writePrivateFile(file, await project.redactor.mask(text));
      return file;
    },
    async dismiss(team) {
      await stopCommands(project, lead.id);
      for (const id of memberSandboxIds(team.id)) await (await project.sandboxes.open(id))?.discard();
      await rm(path.join(teamFolder(team), 'members'), { recursive: true, force: true });
    },
  };
  return roster;
}
