import type { AgentEvent } from '../agent/ports';
import { findTaskId } from '../app/history';
import { startInSandbox, startTeam } from '../app/sandboxed';
import { assertReady, sendMessage } from '../app/send';
import type { OpenSession } from '../app/session';
import type { TaskResult } from '../domain/chat';
import { FreeCodeError, messageOf } from '../domain/errors';
import { isResting } from '../domain/task';
import { joinMoves } from '../edits/summary';
import { attend } from './attend';
import { EXIT, exitCodeOfPhase } from './exit-codes';
import { eventLine, printJson, resultLine } from './json-events';
import { type CommonOptions, warn, withSession } from './open';
import { renderDiff } from './render';
import { readTaskText } from './task-text';

export interface ExecOptions extends CommonOptions {
  resume?: string;
  sandbox?: boolean;
  team?: number;
  all?: boolean;
  json?: boolean;
}

async function begin(
  { parts }: OpenSession,
  text: string | undefined,
  { resume, dryRun, sandbox, team, all = false }: ExecOptions,
): Promise<void> {
  // A stored task goes on as it began, in its sandbox or with its team.
  if (team && !resume) return startTeam(parts, text ?? '', team, all);
  if (sandbox && !resume) return startInSandbox(parts, text ?? '');
  if (resume) {
    const { task } = await parts.desk.show(await parts.desk.load(await findTaskId(parts, resume)));
    const { phase } = task;
    if (dryRun && phase.kind !== 'ended')
      throw new FreeCodeError('usage', 'A dry run cannot go on with a task that is under way.');
  }
  await assertReady(parts);
  if (text) await sendMessage(parts, text);
  if (resume) await parts.desk.require().runner.resume();
}

/** The command that goes on with this task under the same settings. */
function resumeCommand(taskId: string, { cwd, trustProject, provider, model }: ExecOptions): string {
  const quoted = (value: string) => (/^[\w./:@-]+$/.test(value) ? value : `"${value}"`);
  const flags = Object.entries({ cwd, provider, model }).flatMap(([name, value]) =>
    value ? [`--${name} ${quoted(value)}`] : [],
  );
  return ['freecode exec --resume', taskId, ...flags, ...(trustProject ? ['--trust-project'] : [])].join(' ');
}

async function outcomeOf(
  session: OpenSession,
  options: ExecOptions,
): Promise<{ result: TaskResult; exitCode: number }> {
  const { task } = session.parts.desk.require();
  const { phase } = task;
  if (session.state().task?.approval || !isResting(phase) || phase.kind === 'approving') {
    const reason = `An approval is needed. Go on with: ${resumeCommand(task.id, options)} --yes`;
    return { result: { status: 'needs_input', verified: false, reason }, exitCode: EXIT.waiting };
  }
  const reason = await session.parts.core.redactor.mask(phase.result.reason);
  return { result: { ...phase.result, reason }, exitCode: exitCodeOfPhase(phase) };
}

export async function exec(words: string[], options: ExecOptions): Promise<number> {
  let requests = 0;
  let taskId: string | undefined;
  const report = (event: AgentEvent) => {
    if (event.type === 'answered') requests += 1;
    else if (options.json) printJson(eventLine(event));
  };
  try {
    const text = words.length > 0 || !options.resume ? await readTaskText(words) : undefined;
    const { result, exitCode } = await withSession({ ...options, report }, (session) =>
      attend(
        session,
        { json: options.json, yes: options.yes && !options.dryRun },
        async ({ terminal, untilRest }) => {
          await begin(session, text, options);
          const { task } = session.parts.desk.require();
          taskId = task.id;
          await untilRest();
          const previewed =
            options.dryRun && !options.json ? task.previewed.flatMap((set) => joinMoves(set.files)) : [];
          terminal.print(await session.parts.core.redactor.mask(previewed.map(renderDiff).join('\n')));
          return outcomeOf(session, options);
        },
      ),
    );
    if (options.json) printJson(resultLine(result, requests, taskId));
    if (exitCode !== EXIT.done && (options.json || result.status === 'needs_input')) warn(result.reason);
    if (result.status === 'stopped' && taskId) warn(`Go on with: ${resumeCommand(taskId, options)}`);
    return exitCode;
  } catch (error) {
    if (options.json)
      printJson(
        resultLine({ status: 'failed', verified: false, reason: messageOf(error) }, requests, taskId),
      );
    throw error;
  }
}
