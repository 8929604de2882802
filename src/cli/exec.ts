import type { AgentEvent } from '../agent/ports';
import { findTaskId } from '../app/intents/history';
import { resumeTask, sendMessage, startInSandbox, startTeam } from '../app/intents/send';
import type { SessionParts } from '../app/parts';
import { tidyUp } from '../app/project/housekeeping';
import type { OpenSession } from '../app/session';
import type { TaskResult } from '../domain/chat';
import { FreeCodeError, messageOf } from '../domain/errors';
import { isResting, teamOf } from '../domain/task';
import { joinMoves } from '../edits/summary';
import { attend } from './attend';
import { EXIT, exitCodeOfPhase } from './exit-codes';
import { eventLine, resultLine } from './json-events';
import { type CommonOptions, withSession } from './open';
import { printJson, warn } from './output';
import { renderDiff } from './render';
import { readTaskText } from './task-text';

interface ExecOptions extends CommonOptions {
  resume?: string;
  sandbox?: boolean;
  team?: number;
  all?: boolean;
  json?: boolean;
}

async function resume(parts: SessionParts, name: string, text: string | undefined, options: ExecOptions) {
  const { task } = await parts.desk.show(await parts.desk.load(await findTaskId(parts, name)));
  if (options.dryRun && task.phase.kind !== 'ended')
    throw new FreeCodeError('usage', 'A dry run cannot go on with a task that is under way.');
  // Whoever asks for a sandbox must not find the real files changed.
  if ((options.sandbox || options.team) && !task.sandboxId && !teamOf(task.phase))
    throw new FreeCodeError(
      'usage',
      'That task works in the project itself, and goes on there. Leave out --sandbox and --team, or start a new task.',
    );
  if (text) await sendMessage(parts, text);
  await resumeTask(parts);
}

function start(
  parts: SessionParts,
  text: string,
  { sandbox, team, all = false }: ExecOptions,
): Promise<void> {
  if (team) return startTeam(parts, text, team, all);
  return sandbox ? startInSandbox(parts, text) : sendMessage(parts, text);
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

/** Carries the task as far as it goes. */
function run(session: OpenSession, text: string | undefined, options: ExecOptions) {
  const { parts } = session;
  const attendance = { json: options.json, yes: options.yes && !options.dryRun };
  return attend(session, attendance, async ({ terminal, untilRest }) => {
    await (options.resume ? resume(parts, options.resume, text, options) : start(parts, text ?? '', options));
    await untilRest();
    if (options.dryRun && !options.json) {
      const files = parts.desk.require().task.previewed.flatMap((set) => joinMoves(set.files));
      terminal.print(await parts.core.redactor.mask(files.map(renderDiff).join('\n')));
    }
    await tidyUp(parts.core);
    return outcomeOf(session, options);
  });
}

export async function exec(words: string[], options: ExecOptions): Promise<number> {
  let requests = 0;
  let taskId: string | undefined;
  const report = (event: AgentEvent) => {
    if (event.type === 'answered') requests += 1;
    else if (options.json) printJson(eventLine(event));
  };
  const printResult = (result: TaskResult) => options.json && printJson(resultLine(result, requests, taskId));
  try {
    if (options.all && !options.team) throw new FreeCodeError('usage', '--all needs --team N.');
    // A sandbox has an index of its own.
    const indexOnDemand = options.sandbox && !options.team;
    const text = words.length > 0 || !options.resume ? await readTaskText(words) : undefined;
    const { result, exitCode } = await withSession({ ...options, report, indexOnDemand }, (session) =>
      run(session, text, options).finally(() => (taskId = session.parts.desk.current?.task.id)),
    );
    printResult(result);
    if (exitCode !== EXIT.done && (options.json || result.status === 'needs_input')) warn(result.reason);
    if (result.status === 'stopped' && taskId) warn(`Go on with: ${resumeCommand(taskId, options)}`);
    return exitCode;
  } catch (error) {
    printResult({ status: 'failed', verified: false, reason: messageOf(error) });
    throw error;
  }
}
