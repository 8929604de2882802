import type { ApprovalAnswer } from '../src/domain/approval';
import type { HostMessage, PanelRequest, PanelResponses } from '../src/domain/panel';
import { type Problem, problem, task } from './store';

/** What the user has set on an approval card that is not answered yet. */
export interface ApprovalChoices extends Pick<ApprovalAnswer, 'approvalId' | 'scope'> {
  /** By item id, as edited. */
  commands: Record<string, string>;
  leftOut: string[];
  note: string;
}

/** What the editor keeps for the panel while it is hidden. */
interface Remembered {
  draft?: string;
  sent?: string[];
  approval?: ApprovalChoices;
  /** Replies that are pasted and not used yet, by task. */
  pasted?: Record<string, string | undefined>;
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Remembered | undefined;
  setState(state: Remembered): void;
};

export type Outcome<T = unknown> = { ok: true; value: T } | { ok: false; error: string };
export type Question = Extract<PanelRequest, { type: keyof PanelResponses }>;

const editor = acquireVsCodeApi();
const pending = new Map<number, (outcome: Outcome) => void>();
let lastRequestId = 0;

export const remembered = (): Remembered => editor.getState() ?? {};
export const remember = (change: Remembered) => editor.setState({ ...remembered(), ...change });

export function listen(handle: (message: HostMessage) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
    if (data.type !== 'response') return handle(data);
    const { requestId, value, error } = data;
    pending.get(requestId)?.(error === undefined ? { ok: true, value } : { ok: false, error });
    pending.delete(requestId);
  });
}

export function post(request: PanelRequest): Promise<Outcome> {
  const requestId = ++lastRequestId;
  return new Promise((resolve) => {
    pending.set(requestId, resolve);
    // Another task may be on show by the time that this arrives.
    editor.postMessage({ requestId, request: { taskId: task.peek()?.id, ...request } });
  });
}

export const ask = <Q extends Question>(question: Q) =>
  post(question) as Promise<Outcome<PanelResponses[Q['type']]>>;

/** Does what the user asked for, and shows the reason if it is refused. True if it was taken. */
export async function act(request: PanelRequest, level: Problem['level'] = 'error'): Promise<boolean> {
  problem.value = undefined;
  const outcome = await post(request);
  if (!outcome.ok) problem.value = { text: outcome.error, level };
  return outcome.ok;
}
