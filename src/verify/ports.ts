import type { TaskChanges } from '../domain/changes';
import type { Check, CheckRun } from '../domain/checks';
import type { Shell } from '../domain/commands';
import type { Sandbox } from '../domain/sandbox';
import type { Settings } from '../domain/settings';
import type { StepEvent } from '../domain/step-event';
import type { Adopting, CallStep, Toolbox, ToolResult } from '../domain/tools';
import type { Editor, Workspace } from '../domain/workspace';

/** What it takes to find a project's checks. */
export interface CheckSources {
  workspace: Workspace;
  editor?: Editor;
  shell: Shell;
  settings(): Settings;
}

/** What a project remembers of its checks, for all of its tasks. */
export interface CheckRecords {
  knownFailures(): Promise<string[]>;
  markKnown(failures: string[]): Promise<void>;
  /** Recent runs on a tree with this fingerprint. */
  cachedRuns(tree: string): Promise<CheckRun[]>;
  cacheRuns(tree: string, runs: CheckRun[]): Promise<void>;
}

export interface VerifyServices extends CheckSources {
  changes: Pick<TaskChanges, 'files' | 'sets' | 'tree'>;
  toolbox: Pick<Toolbox, 'prepareCall'>;
  checkRecords: CheckRecords;
  sandbox?: Pick<Sandbox, 'leaks' | 'ready'>;
}

/** Lent by whoever asks for a run, and gone when they stop. */
export interface RunScope {
  signal: AbortSignal;
  /** Runs the step through the toolbox, and shows it while it runs. */
  run(step: CallStep, adopting: Adopting): Promise<ToolResult>;
  emit(event: StepEvent): void;
}

export interface JudgedCheck {
  check: Check;
  step: CallStep;
  /** The policy's verdict, with what the user has already said about this check. */
  verdict: 'allow' | 'ask' | 'deny';
}
