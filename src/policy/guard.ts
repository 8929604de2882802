import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import type { Shell } from '../domain/commands';
import { hasCode, messageOf } from '../domain/errors';
import type { Decision, Guard, Operation, Permissions, Redactor, ToolCall } from '../domain/policy';
import type { Clock, Environment, Log } from '../domain/runtime';
import type { Settings } from '../domain/settings';
import type { Workspace } from '../domain/workspace';
import { unlessMissing } from '../platform/private-files';
import { relativeInside } from '../platform/workspace/locate';
import { locateShareable } from '../platform/workspace/shareable';
import { createAudit } from './audit';
import { analyseCommand } from './commands/analysis';
import { decide, deny, type Request } from './decide';
import { runHookProcess } from './hook-process';
import { type HookContext, runGuards, runSessionHooks, runTransforms, type SessionEvent } from './hooks';

export interface GuardOptions {
  settings(): Settings;
  permissions(): Promise<Permissions>;
  workspace: Workspace;
  /** FreeCode's own folder. */
  home: string;
  shell: Shell;
  /** What hooks get as it is: pass it through `commandEnvironment`. */
  env: Environment;
  /** What a hook's start has to wait for. */
  ready?(): Promise<void>;
  redactor: Redactor;
  auditFile: string;
  taskId: string;
  clock: Clock;
  log: Log;
}

export interface TaskGuard extends Guard {
  /** Runs the hooks of that event and returns what they printed. */
  session(event: SessionEvent): Promise<string>;
  /** Records the user's answer to a question. */
  answered(call: ToolCall, answer: 'approved' | 'rejected'): Promise<void>;
}

export function createGuard(options: GuardOptions): TaskGuard {
  const { redactor, taskId } = options;
  const cwd = options.workspace.roots[0]?.folder ?? options.home;
  const audit = createAudit(options);
  const described = (call: ToolCall) => ({ tool: call.name, arguments: call.arguments });
  const hooks = (): HookContext => ({
    hooks: options.settings().hooks,
    async run(hook, input) {
      await options.ready?.();
      return runHookProcess(hook, { event: hook.event, taskId, cwd, ...input }, { ...options, cwd });
    },
    async warn(message) {
      options.log.warn(await redactor.mask(message));
      await audit('hook-failed', { message });
    },
  });

  return {
    async before(call) {
      await audit('call', described(call));
      const outcome = await runGuards(hooks(), call);
      if (outcome.kind === 'deny') {
        await audit('hook-denied', { tool: call.name, reason: outcome.reason });
        return { kind: 'deny', reason: await redactor.mask(outcome.reason) };
      }
      if (outcome.call !== call) await audit('rewritten', described(outcome.call));
      return outcome;
    },
    async decide(call, operation) {
      const decision = await judge(operation, cwd, options);
      await audit('decision', {
        tool: call.name,
        operation,
        verdict: decision.verdict,
        reason: decision.reason,
      });
      return decision;
    },
    async after(call, result) {
      await audit('result', { tool: call.name, ok: result.ok });
      return redactor.mask(await runTransforms(hooks(), call, result));
    },
    async session(event) {
      await audit(event, {});
      if ((await options.permissions()).mode === 'plan') return '';
      return redactor.mask(await runSessionHooks(hooks(), event));
    },
    answered: (call, answer) => audit(answer, described(call)),
  };
}

/** Gathers what the pure decision needs. */
async function judge(operation: Operation, cwd: string, options: GuardOptions): Promise<Decision> {
  const misplaced = 'path' in operation && operation.path && (await placeDenial(operation.path, options));
  if (misplaced) return deny(misplaced);
  const request: Request =
    operation.class === 'command'
      ? { class: 'command', analysis: await analyseCommand(operation.command, options.shell.kind) }
      : operation;
  return decide(request, {
    approval: options.settings().approval,
    permissions: await options.permissions(),
    folders: { cwd, userHome: options.env.HOME ?? options.env.USERPROFILE ?? homedir() },
  });
}

async function placeDenial(file: string, { workspace, home }: GuardOptions): Promise<string | undefined> {
  try {
    const { absolute, root } = await locateShareable(workspace, file);
    const realHome = (await unlessMissing(realpath(home))) ?? home;
    // A sandbox lies inside FreeCode's folder, and its files are the project's.
    const isSandbox = Boolean(relativeInside(realHome, root.folder));
    return relativeInside(realHome, absolute) !== undefined && !isSandbox
      ? `${file} is part of FreeCode's own state.`
      : undefined;
  } catch (error) {
    if (hasCode(error, 'outside-workspace', 'private')) return messageOf(error);
    throw error;
  }
}
