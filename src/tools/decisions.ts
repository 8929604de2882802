import type { Decision } from '../domain/policy';
import type { Step } from '../domain/tools';
import { deny } from '../policy/decide';

/** One decision for several operations. It can be granted only if each that asks can be. */
export function strictest(decisions: Decision[]): Decision {
  const denied = decisions.find(({ verdict }) => verdict === 'deny');
  const asking = decisions.filter(({ verdict }) => verdict === 'ask');
  if (denied || asking.length < 2) return denied ?? asking[0] ?? decisions[0] ?? deny('It was not judged.');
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
  return step.set.files.map(({ path }) => judged.get(path) ?? deny(`${path} was not judged.`));
}
