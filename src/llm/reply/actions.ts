import { actionSchema } from '../../domain/actions';
import { readJson } from './json/values';
import { actionField, actionType, plainName, properFields } from './names';
import { readPatchText } from './patches/embedded';
import { isEcho, isPlaceholder, leftoverPlaceholder } from './placeholders';
import { Doubt, type Entry, type Fields, isFields, textOf } from './reading';
import { shapeAction } from './shapes';

const MAX_WRAPPERS = 6;
/** Tools that take the real action as their `command`. */
const EDITOR_TOOL = /^(strreplace(editor|basededittool)|(text|file)editor)$/;

/** The actions that one object stands for, in whichever dialect it is written. */
export function toEntries(given: unknown, depth = 0): Entry[] {
  if (typeof given === 'string' && isPlaceholder(given)) return [{ echo: true }];
  const call = decoded(given);
  if (call instanceof Doubt) return [{ invalid: `An action was left out: ${call.why}.` }];
  if (!isFields(call) || depth > MAX_WRAPPERS)
    return [{ invalid: 'An action must be an object with a "type".' }];
  const inner = unwrap(call);
  if (inner) return toEntries(inner, depth + 1);
  const fields = properFields(call, actionField);
  const named = textOf(fields.type) ?? textOf(fields.name) ?? impliedType(fields);
  const type = actionType(named);
  const input = decoded(fields.arguments);
  if (input instanceof Doubt) return [refusal(named, fields, `its arguments are unclear: ${input.why}`)];
  if (type === 'tool' || (!type && fields.name !== undefined)) return toolEntries(fields, input, depth);
  if (isPlaceholder(named) || named.includes('|')) return [{ echo: true }];
  if (!type && isFields(input)) return toolEntries({ name: named }, input, depth);
  if (!type) return [refusal(named, fields, named ? 'there is no such action' : 'it has no "type"')];
  const all = { ...fields, ...argumentFields(type, input) };
  return expand(type, all).flatMap((one) => {
    const patch = type === 'edit' || type === 'write' ? textOf(one.diff) : undefined;
    if (patch === undefined || one.diff instanceof Doubt) return [validate(named, shapeAction(type, one))];
    return readPatchText(patch, textOf(one.file)).map((change) => validate(named, change));
  });
}

/** Whether a lone object is meant as an action, and is not just data with a `type` or a `name`. */
export function looksLikeAction(given: unknown): boolean {
  if (!isFields(given)) return false;
  const { type, name, reason: _reason, ...rest } = properFields(unwrap(given) ?? given, actionField);
  const named = textOf(type) ?? textOf(name);
  if (named === undefined) return 'file' in rest && 'old' in rest && 'new' in rest;
  // A tool's definition has a schema where a call has arguments.
  if (isFields(rest.arguments) && 'properties' in rest.arguments) return false;
  // An entry of an editor's tasks.json has a type, a command and a label.
  if (actionType(named)) return Object.keys(rest).length > 0 && !('label' in given);
  return name !== undefined && !('description' in given) && isFields(decoded(rest.arguments));
}

/** Arguments are often JSON inside a string. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  const json = readJson(value.trim(), 0);
  return json.stop ? new Doubt('its JSON is incomplete') : json.value;
}

/** `{"function": {…}}`, `{"action": {…}}` and `{"edit": {…}}` hold the action one level down. */
function unwrap(call: Fields): Fields | undefined {
  const held = call.function ?? call.function_call ?? call.functionCall ?? call.tool_call ?? call.action;
  if (isFields(held)) return held;
  if (typeof call.function === 'string') return { ...call, function: undefined, name: call.function };
  const [only, ...others] = Object.entries(call);
  if (!only || others.length > 0 || !actionType(only[0])) return undefined;
  const [type, value] = only;
  const isInput = isFields(value) ? Object.keys(value).some(actionField) : /^(read|search)$/.test(type);
  return isInput ? { type, arguments: value } : undefined;
}

function impliedType(fields: Fields): string {
  if ('file' in fields && ('old' in fields || 'edits' in fields)) return 'edit';
  if ('file' in fields) return 'content' in fields ? 'create' : '';
  return 'command' in fields ? 'command' : '';
}

function toolEntries(fields: Fields, input: unknown, depth: number): Entry[] {
  const name = textOf(fields.name) ?? '';
  const given = isFields(input) ? input : {};
  if (EDITOR_TOOL.test(plainName(name)))
    return toEntries({ ...given, command: null, type: given.command }, depth + 1);
  if (actionType(name) === 'tool') return toEntries({ ...given, type: 'tool' }, depth + 1);
  if (actionType(name)) return toEntries({ ...fields, name: null, type: name }, depth + 1);
  return [validate('tool', { type: 'tool', name: name.replace(/^functions\./, ''), arguments: input ?? {} })];
}

function argumentFields(type: string, input: unknown): Fields {
  if (isFields(input)) {
    const fields = properFields(input, actionField);
    return type === 'edit' && typeof fields.arguments === 'string' ? { diff: fields.arguments } : fields;
  }
  if (input === undefined) return {};
  const main = { command: 'command', search: 'query', edit: 'diff' }[type] ?? 'file';
  return { [Array.isArray(input) ? 'arguments' : main]: input };
}

/** One object may list several edits of a file, or several files to read or delete. */
function expand(type: string, fields: Fields): Fields[] {
  const { edits, file } = fields;
  const list = decoded(edits);
  if (Array.isArray(list) && list.length > 0) {
    return list.map((edit) => ({ file, ...(isFields(edit) ? properFields(edit, actionField) : {}) }));
  }
  const takesMany = type === 'read' || type === 'delete';
  return takesMany && Array.isArray(file) ? file.map((one) => ({ ...fields, file: one })) : [fields];
}

function validate(named: string, fields: Fields): Entry {
  const { reason, ...needed } = fields;
  for (const [key, value] of Object.entries(needed)) {
    const doubt = doubtIn(value);
    if (doubt) return refusal(named, fields, `"${key}" is unclear: ${doubt.why}`);
  }
  const given = Object.entries({ ...needed, reason: textOf(reason) || undefined });
  const result = actionSchema.safeParse(Object.fromEntries(given.filter(([, value]) => value !== undefined)));
  if (!result.success) {
    if (isPlaceholder(textOf(fields.file) ?? '')) return { echo: true };
    const key = String(result.error.issues[0]?.path[0]);
    const fault = fields[key] === undefined ? 'is missing' : `is wrong (${result.error.issues[0]?.message})`;
    return refusal(named, fields, `"${key}" ${fault}`);
  }
  if (isEcho(result.data)) return { echo: true };
  const leftover = leftoverPlaceholder(result.data);
  return leftover ? refusal(named, fields, `${leftover.trim()} is a placeholder`) : { action: result.data };
}

function doubtIn(value: unknown): Doubt | undefined {
  if (value instanceof Doubt) return value;
  return typeof value === 'object' && value ? Object.values(value).map(doubtIn).find(Boolean) : undefined;
}

function refusal(named: string, fields: Fields, why: string): Entry {
  const file = textOf(fields.file);
  const subject = [named.slice(0, 40) || 'An', 'action', file && `on ${file.slice(0, 200)}`];
  return { invalid: `${subject.filter(Boolean).join(' ')} was left out: ${why}.` };
}
