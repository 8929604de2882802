import type { Grant, Mode, Permissions } from '../../domain/policy';
import { excluding } from '../../platform/workspace/shareable';
import { createGuard } from '../../policy/guard';
import { admitByPolicy } from '../../tools/page/other-hosts';
import { readProjects } from '../../verify/checks/detect';
import { Pages } from '../../verify/page/pages';
import type { ProjectServices } from '../project/project';
import type { WorkingCopy } from '../project/working-copy';

export type Tooling =
  | 'host'
  | 'home'
  | 'folder'
  | 'layout'
  | 'settings'
  | 'database'
  | 'taskStore'
  | 'redactor'
  | 'commands'
  | 'commandEnv'
  | 'memory'
  | 'external'
  | 'log';

/** A task or an MCP client. */
export interface Caller {
  id: string;
  mode(): Mode;
  grants(): Grant[];
  excluded(): string[];
}

export function guardFor(
  project: Pick<ProjectServices, Tooling>,
  { workspace, sandbox }: WorkingCopy,
  caller: Caller,
) {
  const permissions = async (): Promise<Permissions> => ({
    mode: caller.mode(),
    grants: [...caller.grants(), ...((await project.database.grants.get(project.folder)) ?? [])],
    sandboxed: sandbox !== undefined,
  });
  const guard = createGuard({
    settings: () => project.settings.current,
    permissions,
    workspace: excluding(workspace, caller.excluded),
    home: project.home,
    shell: project.commands.shell,
    env: { ...project.commandEnv(), ...sandbox?.env },
    ready: sandbox && (() => sandbox.ready(new AbortController().signal)),
    redactor: project.redactor,
    auditFile: project.layout.audit,
    taskId: caller.id,
    clock: project.host.clock,
    log: project.log,
  });
  return { ...guard, permissions };
}

export function toolServicesFor(project: Pick<ProjectServices, Tooling>, copy: WorkingCopy, caller: Caller) {
  const services = {
    taskId: caller.id,
    workspace: excluding(copy.workspace, caller.excluded),
    excluded: caller.excluded,
    changes: copy.changesOf(caller.id),
    guard: guardFor(project, copy, caller),
    commands: project.commands,
    index: copy.compiler,
    memory: project.memory,
    outputs: project.taskStore.outputs(caller.id),
    redactor: project.redactor,
    settings: () => project.settings.current,
    external: copy.external ?? project.external,
    sandbox: copy.sandbox,
    interactive: project.host.attendance !== 'nobody',
  };
  const machine = { editor: copy.editor, shell: project.commands.shell, env: project.commandEnv };
  return {
    ...services,
    pages: new Pages({ ...services, ...machine, admit: admitByPolicy(services) }),
    async pythonPrograms(folder = '.') {
      const { workspace } = copy;
      const projects = await readProjects({ workspace, ...machine });
      return projects.pythonPrograms((await workspace.locate(folder)).path);
    },
  };
}
