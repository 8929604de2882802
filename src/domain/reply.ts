import type { Action } from './actions';

export type ReplyFormat = 'json' | 'blocks';
export type ReplyStatus = 'continue' | 'done' | 'needs_input';

export interface PlanStep {
  step: string;
  state: 'todo' | 'doing' | 'done';
}

export interface ParsedReply {
  outcome: 'parsed' | 'partial' | 'text';
  actions: Action[];
  /** Only what the reply itself said, except that a partial reply is always `continue`. */
  status?: ReplyStatus;
  message: string;
  reasoning?: string;
  plan?: PlanStep[];
  facts: string[];
  summary?: string;
  /** What was mended, in a few words each, for the card. */
  repairs: string[];
  /** Why each action that was left out is invalid, for the model. */
  invalid: string[];
  /** For a partial reply: where it broke, such as "inside the content of src/a.ts". */
  cutAt?: string;
}
