import type { Action } from '../domain/actions';
import type { Decision, ToolCall } from '../domain/policy';
import type { Step } from '../domain/tools';

const WEB_ADDRESS = /^https?:\/\//i;
/** As stack traces, search results and links write a place: `a.ts:3`, `a.ts:3-9`, `a.ts#L3-L9`. */
const PLACE = /(?<=\.\w{1,12})(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?$/;
const LINES_AROUND_PLACE = 40;

function callOfRead({ type, ...fields }: Action & { type: 'read' }): ToolCall {
  if (WEB_ADDRESS.test(fields.file)) return { name: 'web_open', arguments: { url: fields.file } };
  const place = PLACE.exec(fields.file);
  if (!place) return { name: type, arguments: fields };
  const first = Number(place[1]);
  const lines = place[2]
    ? [first, Number(place[2])]
    : [Math.max(1, first - LINES_AROUND_PLACE), first + LINES_AROUND_PLACE];
  return {
    name: type,
    arguments: { ...fields, file: fields.file.slice(0, place.index), lines: fields.lines ?? lines },
  };
}

export function callOf(action: Action): ToolCall {
  if (action.type === 'read') return callOfRead(action);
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
