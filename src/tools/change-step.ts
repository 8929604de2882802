import type { FileAction } from '../domain/actions';
import type { FileChange, StageOptions } from '../domain/changes';
import type { Decision, Operation } from '../domain/policy';
import type { ChangeStep } from '../domain/tools';
import { newId } from '../platform/hash';
import { callOf } from './calls';
import { strictest } from './decisions';
import type { ToolServices } from './tool';

export function namedPaths(action: FileAction): string[] {
  if (action.type === 'replace') return [];
  return action.type === 'move' ? [action.file, action.to] : [action.file];
}

function operationOn({ path, after, flags }: FileChange): Operation {
  if (after === null) return { class: 'delete', path };
  const risks = flags.filter(({ kind }) => kind === 'unseen-overwrite' || kind === 'sharp-shrink');
  return { class: 'write', path, risk: risks.map(({ text }) => text).join(' ') || undefined };
}

export async function changeStep(
  actions: FileAction[],
  options: StageOptions,
  { changes, guard, workspace, excluded }: ToolServices,
): Promise<ChangeStep> {
  const set = await changes.stage(actions, { ...options, excluded: excluded() });
  const causes = new Map<string, FileAction>();
  for (const action of actions) {
    for (const path of namedPaths(action)) causes.set((await workspace.locate(path)).path, action);
  }
  const sweeping = actions.find(({ type }) => type === 'replace' || type === 'rename' || type === 'move');

  const decisions = new Map<string, Decision>();
  for (const file of set.files) {
    const cause = causes.get(file.path) ?? sweeping;
    const call = cause ? callOf(cause) : { name: 'edit', arguments: { file: file.path } };
    decisions.set(file.path, await guard.decide(call, operationOn(file)));
  }
  // Half of a move would copy a protected file, or lose one.
  for (const { path, movedFrom } of set.files) {
    if (movedFrom === undefined) continue;
    const ends = [path, movedFrom];
    const joint = strictest(ends.flatMap((end) => decisions.get(end) ?? []));
    for (const end of ends) if (decisions.has(end)) decisions.set(end, joint);
  }
  return { kind: 'changes', id: newId(), actions, set, decisions: Object.fromEntries(decisions) };
}
