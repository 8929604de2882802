import type { Card, StepState } from '../domain/chat';
import type { CallStep, ChangeStep, Step, ToolResult } from '../domain/tools';
import type { Span } from '../domain/tracing';
import { summarize } from '../edits/summary';
import type { TaskServices } from './ports';

const OUTPUT_ON_CARD = 4_000;

type Act = CallStep & { effect: 'act' };

/** Runs only if all before it went well. */
export const isAct = (step: Step): step is Act => step.kind === 'call' && step.effect === 'act';

export const isCommand = (step: Step): step is Act & { call: { name: 'shell' } } =>
  step.kind === 'call' && step.call.name === 'shell';

/** Begins at a whole word, since the end of a secret would not be recognised. */
export const tailOf = (output: string) =>
  output.length > OUTPUT_ON_CARD ? output.slice(-OUTPUT_ON_CARD).replace(/^\S*/, '…') : output;

export function changesCard({ set }: ChangeStep, state: StepState, problems: string[] = []): Card {
  return {
    kind: 'changes',
    changeSetId: set.id,
    state,
    files: summarize(set.files),
    problems: [...problems, ...set.notes],
  };
}

export function commandCard(
  step: CallStep,
  state: StepState,
  result?: ToolResult,
): Card & { kind: 'command' } {
  const { reason } = step.call.arguments;
  return {
    kind: 'command',
    command: step.title,
    reason: typeof reason === 'string' ? reason : undefined,
    state,
    process: result?.command?.state,
    output: tailOf([result?.command?.output ?? result?.text, result?.advice].filter(Boolean).join('\n')),
    milliseconds: result?.command?.milliseconds,
  };
}

export function callCard(step: CallStep, state: StepState, result?: ToolResult): Card {
  if (isCommand(step)) return commandCard(step, state, result);
  return {
    kind: 'tool',
    title: step.title,
    state,
    detail: result?.read ? '' : (result?.text ?? '').slice(0, OUTPUT_ON_CARD),
    places: result?.read ? [result.read] : (result?.mentions ?? []).slice(0, 20),
  };
}

export function stepCard(step: Step, state: StepState): Card {
  return step.kind === 'changes' ? changesCard(step, state) : callCard(step, state);
}

export async function runStep(
  { toolbox }: Pick<TaskServices, 'toolbox'>,
  step: Step,
  parent: Span,
  signal: AbortSignal,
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
    result = await toolbox.run(step, signal);
    return result;
  } finally {
    span.end(result?.ok ? undefined : 'tool_error');
  }
}
