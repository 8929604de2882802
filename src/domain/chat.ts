import type { FileSummary } from './changes';
import type { CheckRun, Evidence, Proof, RunStage, VerdictOffer } from './checks';
import type { CommandState } from './commands';
import type { ProviderMend } from './providers';
import type { CodeReference } from './tools';

export interface Spend {
  requests: number;
  tokens: number;
  dollars: number;
}

export interface TaskResult {
  status: 'done' | 'failed' | 'needs_input' | 'stopped';
  /** True exactly when `proof` is `proved`. Version 1 had no proof, and said it of any checks that passed. */
  verified: boolean;
  /** Absent where no check had a say. */
  proof?: Proof;
  reason: string;
  /** `reason`, line by line. */
  evidence?: Evidence;
  needsNoProof?: boolean;
  /** The user has taken back what it was about. */
  undone?: true;
}

/** A button on a notice or a closing card. */
export type Offer =
  | 'resume'
  | ProviderMend
  | 'try-again'
  | 'show-connections'
  | VerdictOffer
  | 'stage-resolved'
  | 'force-undo'
  | 'force-redo'
  | 'apply-sandbox'
  | 'discard-sandbox';

export type StepState = 'proposed' | 'running' | 'ok' | 'failed' | 'rejected' | 'denied' | 'skipped';

export type CheckSummary = Pick<CheckRun, 'outcome' | 'failures' | 'ran' | 'milliseconds'>;

/** `by` names the member of a team whose card it is. */
export type Card = CardOfKind & { by?: string };

type CardOfKind =
  | { kind: 'user'; text: string }
  /** `text` is Markdown. The raw reply is stored as the output with the card's id. */
  | {
      kind: 'reply';
      text: string;
      reasoning?: string;
      repairs: string[];
      /** Why some of it was not carried out. */
      leftOut?: string[];
      cutOff: boolean;
      providerId: string;
    }
  | { kind: 'tool'; title: string; state: StepState; detail: string; places: CodeReference[] }
  /** The card's id is its step's. */
  | {
      kind: 'changes';
      changeSetId: string;
      /** `kept`: the user typed this, and it was not written. */
      state: StepState | 'undone' | 'kept';
      files: FileSummary[];
      problems: string[];
      mendedBy?: string;
      /** It was written in a sandbox that is gone, so it cannot be shown or undone. */
      isPast?: true;
      /** Set where a command wrote the files. */
      command?: string;
      /** Those that do not count as the task's. */
      unticked?: string[];
    }
  /** The card's id is the command's, and that of its full output. `output` is the last part. */
  | {
      kind: 'command';
      command: string;
      reason?: string;
      state: StepState;
      process?: CommandState;
      output: string;
      milliseconds?: number;
      /** Set when the command is one of the project's checks. */
      check?: {
        stage: 'before' | 'after';
        /** Of all its runs on the project's own files. */
        summary?: CheckSummary;
        /** Set if there is more to say than that it ran once, whole. */
        runs?: { stage: RunStage; tests?: string[]; summary?: CheckSummary }[];
        /** The command that is running, or else the one whose output the card shows. */
        runId?: string;
      };
    }
  /** `text` is Markdown. */
  | { kind: 'notice'; level: 'info' | 'warning' | 'error'; text: string; offers: Offer[] }
  | {
      kind: 'result';
      result: TaskResult;
      /** All that the task had changed by then; in a sandbox, all that Apply would write. */
      files: FileSummary[];
      /** They are from before the last message. */
      filesAreEarlier?: boolean;
      inSandbox?: boolean;
      /** What it spoke of. While one of these sets is undone, `result` says so in place of this one. */
      basis?: { setIds: string[]; tree?: string; result: TaskResult };
      /** Earlier failures that remain. */
      remaining: string[];
      spend: Spend;
      milliseconds: number;
      offers: Offer[];
    };

/** A later item with the same id replaces the earlier one in its place. */
export type ChatItem = Card & { id: string; at: number };
