import type { Permissions } from '../../domain/policy';
import type { Task } from '../../domain/task';
import { createGuard } from '../../policy/guard';
import type { Core } from '../project/project';
import type { WorkingCopy } from '../project/working-copy';

type Caller = Pick<Task, 'id' | 'grants' | 'sandboxId'>;

/** The guard and the tools' services for one caller: a task or an MCP client. */
export function toolingFor(core: Core, bench: WorkingCopy, caller: Caller) {
  const { workspace } = bench;
  const { redactor, commands, log, host } = core;
  const settings = () => core.settings.current;
  const permissions = async (): Promise<Permissions> => ({
    mode: core.mode(),
    grants: [...caller.grants, ...((await core.database.grants.get(core.folder)) ?? [])],
    sandboxed: caller.sandboxId !== undefined,
  });
  const guard = createGuard({
    settings,
    permissions,
    workspace,
    home: core.home,
    shell: commands.shell,
    env: core.commandEnv(),
    redactor,
    auditFile: core.layout.audit,
    taskId: caller.id,
    clock: host.clock,
    log,
  });
  const services = {
    taskId: caller.id,
    workspace,
    edits: bench.edits,
    guard,
    commands,
    index: bench.compiler,
    memory: core.memory,
    outputs: core.tasks.outputs(caller.id),
    redactor,
    settings,
    external: core.external,
    env: bench.sandbox?.env,
    interactive: host.attendance !== 'nobody',
  };
  return { guard, permissions, services };
}
