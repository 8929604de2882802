import type { Edits } from '../domain/changes';
import type { Card } from '../domain/chat';
import type { CheckRun } from '../domain/checks';
import type { Commands, Shell } from '../domain/commands';
import type { CodeIndex, CompiledPrompt, ProjectFacts, PromptRequest } from '../domain/context';
import type { Memory } from '../domain/memory';
import type { Grant, Mode, Redactor, ToolCall } from '../domain/policy';
import type { Scheduler } from '../domain/providers';
import type { ParsedReply } from '../domain/reply';
import type { Clock, Log } from '../domain/runtime';
import type { Settings } from '../domain/settings';
import type { RequestCause, Task } from '../domain/task';
import type { Outputs, Toolbox } from '../domain/tools';
import type { Tracer } from '../domain/tracing';
import type { Editor, Workspace } from '../domain/workspace';
import type { Crew } from './team/roster';
import type { TreeReader } from './tree';

export interface PromptCompiler extends CodeIndex {
  compile(request: PromptRequest): Promise<CompiledPrompt>;
  countTokens(text: string): Promise<number>;
  facts(): Promise<ProjectFacts>;
  filesChanged(paths: string[]): void;
  refresh(): Promise<void>;
}

/** What a prompt is made from. Building one changes nothing. */
export interface PromptSources {
  workspace: Workspace;
  editor?: Editor;
  compiler: PromptCompiler;
  toolbox: Toolbox;
  memory: Memory;
  redactor: Redactor & { refresh(): Promise<void> };
  shell: Shell;
  settings(): Settings;
  mode(): Mode;
  marks(): { pinned: string[]; excluded: string[] };
}

/** What a project remembers for all of its tasks. */
export interface ProjectRecords {
  grant(grants: Grant[]): Promise<void>;
  knownFailures(): Promise<string[]>;
  markKnown(failures: string[]): Promise<void>;
  /** Recent runs on a tree with this fingerprint. */
  cachedRuns(tree: string): Promise<CheckRun[]>;
  cacheRuns(tree: string, runs: CheckRun[]): Promise<void>;
}

export interface TaskChat {
  /** Adds a card, or replaces the one with this id. */
  put(id: string, card: Card): void;
  get(id: string): Card | undefined;
  items(): readonly (Card & { id: string })[];
}

/** For scripts that follow a task. */
export type AgentEvent =
  | { type: 'request'; tokens: number; cause: RequestCause }
  | { type: 'answered' }
  | { type: 'reply'; reply: ParsedReply };

export interface TaskServices extends PromptSources {
  edits: Edits;
  commands: Pick<Commands, 'running'>;
  tree: TreeReader;
  scheduler: Scheduler;
  project: ProjectRecords;
  chat: TaskChat;
  outputs: Outputs;
  audit(call: ToolCall, answer: 'approved' | 'rejected'): Promise<void>;
  tracer: Tracer;
  clock: Clock;
  log: Log;
  /** Whether a spent daily quota is waited out, or pauses the task. */
  waitForQuota: boolean;
  /** Takes whichever provider is free, as the members of a team run do. */
  firstReady: boolean;
  crew: Crew;
  /** Reasons why checks here might load other code than this workspace's. */
  leaks: string[];
  /** Why this command would be denied even outside plan-only mode. */
  whyDenied(command: string): Promise<string | undefined>;
  grantWarning(grants: Grant[]): Promise<string | undefined>;
  save(task: Task): Promise<void>;
  report(event: AgentEvent): void;
}
