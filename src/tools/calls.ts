import type { Action } from '../domain/actions';
import type { ToolCall } from '../domain/policy';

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
