export const MODES = ['plan', 'ask', 'accept-edits', 'auto'] as const;
export type Mode = (typeof MODES)[number];

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

/** What a call would do, in the terms that the policy judges. */
export type Operation =
  /** Without a path: a listing, a search, git's history, memory. */
  | { class: 'read'; path?: string }
  /** `risk` makes it ask in every mode, automatic included. The CLI's `--yes` answers the question. */
  | { class: 'write'; path: string; risk?: string }
  | { class: 'delete'; path: string }
  | { class: 'command'; command: string }
  | { class: 'commit'; summary: string }
  | { class: 'web'; url: string }
  | { class: 'mcp'; server: string; tool: string }
  /** `usersFact`: it rewrites or removes a fact that the user wrote. */
  | { class: 'memory'; usersFact?: true };

export type ToolClass = Operation['class'];

/** A standing permission: a command, a host, `server/tool`, or `*` for the whole class. */
export interface Grant {
  class: ToolClass;
  subject: string;
}

export const grantKey = (grant: Grant) => `${grant.class}:${grant.subject}`;

export interface Decision {
  verdict: 'allow' | 'ask' | 'deny';
  reason: string;
  /** What "for this task" and "always" would store. Empty where it must ask every time. */
  grants: Grant[];
}

export interface Permissions {
  mode: Mode;
  grants: Grant[];
  /** In a sandbox, edits need no approval. */
  sandboxed: boolean;
}

export type HookOutcome = { kind: 'proceed'; call: ToolCall } | { kind: 'deny'; reason: string };

/** Hooks, the policy and the audit log, for one task or one MCP client. */
export interface Guard {
  /** Runs the PreToolUse hooks. The call that comes back is the one to judge. */
  before(call: ToolCall): Promise<HookOutcome>;
  decide(call: ToolCall, operation: Operation): Promise<Decision>;
  /** Runs the PostToolUse hooks over the result's text. */
  after(call: ToolCall, result: { ok: boolean; text: string }): Promise<string>;
}

export interface Redactor {
  /** Swaps secrets for stable, numbered placeholders and keeps the number of lines. */
  mask(text: string, path?: string): Promise<string>;
  /** Puts back the secrets that came from `path`. Throws `conflict` if any other placeholder would remain. */
  restore(text: string, path: string): Promise<string>;
}

/** A copy of plain data, with every string in it masked. */
export async function maskStrings<T>(value: T, redactor: Pick<Redactor, 'mask'>): Promise<T> {
  if (typeof value === 'string') return (await redactor.mask(value)) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return (await Promise.all(value.map((each) => maskStrings(each, redactor)))) as T;
  const entries = Object.entries(value).map(async ([key, each]) => [key, await maskStrings(each, redactor)]);
  return Object.fromEntries(await Promise.all(entries));
}
