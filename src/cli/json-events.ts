import type { TaskResult } from '../domain/chat';
import type { TaskEvent } from '../domain/task-events';

/** The lines of `exec --json`. Scripts depend on them: add fields, and change none. */
export function eventLine(event: Extract<TaskEvent, { type: 'request' | 'reply' }>): object {
  if (event.type === 'request') return event;
  const { outcome, message, actions, status = null } = event.reply;
  return { type: 'reply', outcome, message, actions, status };
}

export function resultLine(
  { status, proof = 'none', reason }: TaskResult,
  requests: number,
  taskId: string | undefined,
) {
  return {
    type: 'result',
    status,
    verified: proof === 'proved',
    proof,
    requests,
    taskId: taskId ?? null,
    reason,
  };
}
