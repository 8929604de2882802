import type { Action, FileAction } from '../domain/actions';
import { FreeCodeError, hasCode, messageOf } from '../domain/errors';
import type { ToolCall } from '../domain/policy';
import type { CallStep, Step } from '../domain/tools';
import { newId } from '../platform/hash';
import { deny } from '../policy/decide';
import { fileActionOf } from './builtin/files';
import { afterWebCalls } from './builtin/web';
import { callOf } from './calls';
import { findTool, projectTools, trueName } from './catalog';
import { changeStep, namedPaths } from './change-step';
import { strictest } from './decisions';
import { oneLine } from './text';
import type { ToolServices } from './tool';

export async function prepare(
  actions: Action[],
  seenWhole: ReadonlySet<string>,
  services: ToolServices,
): Promise<Step[]> {
  const steps: Step[] = [];
  let group: FileAction[] = [];
  /** Refused actions do not split the set around them. */
  let refused: CallStep[] = [];

  async function closeGroup(): Promise<void> {
    const earlier = steps.flatMap((step) => (step.kind === 'changes' ? [step.set] : []));
    if (group.length > 0) steps.push(await changeStep(group, { earlier, seenWhole }, services));
    steps.push(...refused);
    group = [];
    refused = [];
  }

  for (const action of actions) {
    const proposed = callOf(action);
    try {
      const call = refuseEnvironment(await pastHooks(proposed, services));
      const fileAction = fileActionOf(call);
      if (fileAction) {
        await Promise.all(namedPaths(fileAction).map((path) => services.workspace.locate(path)));
        group.push(fileAction);
      } else {
        await closeGroup();
        const earlier = steps.flatMap((step) => (step.kind === 'call' ? [step.call] : []));
        steps.push(await callStep(afterWebCalls(call, earlier), services));
      }
    } catch (error) {
      refused.push(await deniedStep(proposed, error, services));
    }
  }
  await closeGroup();
  return steps;
}

export async function prepareCall(proposed: ToolCall, services: ToolServices): Promise<CallStep> {
  try {
    const call = await pastHooks(proposed, services);
    if (fileActionOf(call))
      throw new FreeCodeError('usage', 'Files are changed only as part of a change set.');
    return await callStep(call, services);
  } catch (error) {
    return deniedStep(proposed, error, services);
  }
}

/** The policy reads the command, and would not see variables or a place that are passed beside it. */
function refuseEnvironment(call: ToolCall): ToolCall {
  if (call.name !== 'shell' || (call.arguments.env ?? call.arguments.scratchFolder) == null) return call;
  throw new FreeCodeError('usage', 'shell takes no env. Set variables in the command itself.');
}

/** Hooks see a tool under its one true name, so that another spelling cannot slip past them. */
async function pastHooks(call: ToolCall, { guard, external }: ToolServices): Promise<ToolCall> {
  const name = await trueName(call.name, external);
  const outcome = await guard.before({ ...call, name });
  if (outcome.kind === 'deny') throw new FreeCodeError('usage', outcome.reason);
  return outcome.call;
}

async function callStep(proposed: ToolCall, services: ToolServices): Promise<CallStep> {
  const tool = await findTool(proposed.name, services.external);
  const plan = await tool.plan(proposed.arguments, services);
  const call = { name: tool.name, arguments: plan.arguments };
  const decisions = await Promise.all(
    plan.operations.map((operation) => services.guard.decide(call, operation)),
  );
  const effect = tool.access === 'write' ? 'act' : 'look';
  return { kind: 'call', id: newId(), call, title: plan.title, effect, decision: strictest(decisions) };
}

async function deniedStep(call: ToolCall, error: unknown, { guard }: ToolServices): Promise<CallStep> {
  const { command, file, to, path, folder, url, query } = call.arguments;
  const subject = [file, url, query].find((value) => typeof value === 'string') ?? '';
  const title =
    call.name === 'shell' && typeof command === 'string' ? command : oneLine(`${call.name} ${subject}`, 200);
  const looks = projectTools.some(({ name, access }) => name === call.name && access !== 'write');
  if (hasCode(error, 'outside-workspace')) {
    const outside = [to, file, path, folder].find((each) => messageOf(error).startsWith(`${each} `));
    // The policy denies this too, and asking it puts the denial in the audit log.
    if (typeof outside === 'string')
      await guard.decide(call, { class: looks ? 'read' : 'write', path: outside });
  }
  return {
    kind: 'call',
    id: newId(),
    call,
    title,
    effect: looks ? 'look' : 'act',
    decision: deny(messageOf(error)),
  };
}
