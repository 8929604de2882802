import type { Action } from '../domain/actions';
import type { Decision, ToolCall } from '../domain/policy';
import type { Step } from '../domain/tools';

export function callOf(action: Action): ToolCall {
  const { type, ...fields } = action;
  const call = action.type === 'tool' ? action : { name: type, arguments: fields };
  return { name: call.name === 'command' ? 'shell' : call.name, arguments: call.arguments };
}

export function denial(reason: string): Decision {
  return { verdict: 'deny', reason, grants: [] };
}

/** One decision for several operations. It can be granted only if each that asks can be. */
export function strictest(decisions: Decision[]): Decision {
  const denied = decisions.find(({ verdict }) => verdict === 'deny');
  const asking = decisions.filter(({ verdict }) => verdict === 'ask');
  if (denied || asking.length < 2) return denied ?? asking[0] ?? decisions[0] ?? denial('It was not judged.');
  return {
    verdict: 'ask',
    reason: [...new Set(asking.map(({ reason }) => reason))].join(' '),
    grants: asking.every(({ grants }) => grants.length > 0) ? asking.flatMap(({ grants }) => grants) : [],
  };
}

/** For a change step, the decisions on the files that are still in it. */
export function decisionsOf(step: Step): Decision[] {
  if (step.kind === 'call') return [step.decision];
  const judged = new Map(Object.entries(step.decisions));
  return step.set.files.map(({ path }) => judged.get(path) ?? denial(`${path} was not judged.`));
}
