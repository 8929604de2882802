import type { FileSummary } from './changes';
import type { StepState } from './chat';
import type { CheckRun } from './checks';
import type { CallStep, ToolResult } from './tools';

/** A step, without what it takes to carry it out. */
export type StepOutline = { id: string } & (
  | { kind: 'changes'; changeSetId: string; files: FileSummary[] }
  | { kind: 'command'; command: string; reason?: string }
  | { kind: 'tool'; title: string }
);

export interface StepEvent {
  type: 'step';
  step: StepOutline;
  state: StepState;
  result?: ToolResult;
  problems?: string[];
  /** It had begun when the user stopped it, or when FreeCode was closed. */
  interrupted?: 'stopped' | 'unknown';
  /** Set when the step is one of the project's checks. */
  check?: { stage: 'before' | 'after'; run?: CheckRun };
}

export function outlineOfCall({ id, call, title }: CallStep): StepOutline {
  if (call.name !== 'shell') return { id, kind: 'tool', title };
  const { reason } = call.arguments;
  return { id, kind: 'command', command: title, reason: typeof reason === 'string' ? reason : undefined };
}
