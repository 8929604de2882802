import type { StepState } from '../domain/chat';
import type { StepEvent } from '../domain/step-event';
import { outlineOfCall } from '../domain/step-event';
import type { Adopting, CallStep, Step, ToolResult } from '../domain/tools';
import { summarize } from '../edits/summary';
import type { RunScope } from '../verify/ports';
import type { LoopContext } from './context';

type Act = CallStep & { effect: 'act' };

/** Runs only if all before it went well. */
export const isAct = (step: Step): step is Act => step.kind === 'call' && step.effect === 'act';

export const isCommand = (step: Step): step is Act & { call: { name: 'shell' } } =>
  step.kind === 'call' && step.call.name === 'shell';

/** A tool of an MCP server counts as an act, though it may only read. */
export const isExternal = ({ call }: CallStep) => call.name.includes('.');

export const pathsOf = (steps: Step[]) =>
  steps.flatMap((step) => (step.kind === 'changes' ? step.set.files.map(({ path }) => path) : []));

export function stepEvent(
  step: Step,
  state: StepState,
  more: Pick<StepEvent, 'result' | 'problems' | 'interrupted'> = {},
): StepEvent {
  if (step.kind === 'call') return { type: 'step', step: outlineOfCall(step), state, ...more };
  const { id, files, notes, mendedBy } = step.set;
  const problems = [...(more.problems ?? []), ...notes];
  return {
    type: 'step',
    step: { kind: 'changes', id: step.id, changeSetId: id, files: summarize(files), mendedBy },
    state,
    problems,
  };
}

/** Lets verification run its checks as steps of this loop. */
export function scopeOf(context: LoopContext<'toolbox' | 'emit'>): RunScope {
  const { services, progress, signal } = context;
  return {
    signal,
    emit: services.emit,
    run(step, adopting) {
      progress.set({ doing: `Running ${step.title}` });
      return runStep(context, step, adopting).finally(() => progress.set({ doing: undefined }));
    },
  };
}

export async function runStep(
  { services: { toolbox }, span: parent, signal }: LoopContext<'toolbox'>,
  step: Step,
  adopting?: Adopting,
): Promise<ToolResult> {
  const name = step.kind === 'changes' ? 'apply_changes' : step.call.name;
  const span = parent.child(`execute_tool ${name}`, 'internal', {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.call.id': step.id,
    'gen_ai.tool.type': 'function',
  });
  let result: ToolResult | undefined;
  try {
    result = await toolbox.run(step, signal, adopting);
    return result;
  } finally {
    span.end(result?.ok ? undefined : 'tool_error');
  }
}
