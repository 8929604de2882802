import type { Action } from './actions';
import type { Approval, ApprovalAnswer } from './approval';
import type { ChangeSet, FileChange } from './changes';
import type { Spend, TaskResult } from './chat';
import type { Check, CheckRun, VerificationState } from './checks';
import { newWork } from './checks';
import type { ChangedLines } from './context';
import type { NewFact } from './memory';
import type { Grant, Mode } from './policy';
import type { ProviderFailure } from './providers';
import type { PlanStep, ReplyFormat, ReplyStatus } from './reply';
import type { StepEvent } from './step-event';
import type { CallStep, CodeReference, Step } from './tools';

/** Why a request is needed. */
export type RequestCause = 'user' | 'read' | 'step-failed' | 'checks-failed' | 'cut-off' | 'continue';

/** Something to tell the model in the next prompt. */
export interface PromptNote {
  /** A later event with the same key replaces this one. */
  key: string;
  text: string;
  /** Stays in every prompt until it is retracted. */
  standing?: true;
}

/** A reply's steps on their way through. */
export interface PlanRun {
  /** Those still to run, in order. */
  steps: Step[];
  /** News of steps that will not run. Each is announced once the step that stood before it is over. */
  ruledOut: { afterStep: string; event: StepEvent }[];
  /** The first step has begun, so after a crash its outcome is unknown. */
  started: boolean;
  /** Commands are skipped once a step has failed or been rejected. */
  skipCommands: boolean;
  wrote: boolean;
  /** Its changes are FreeCode's own, and the verdict follows whether they are written or not. */
  isMend?: true;
  /** Stored once the steps have run, or they would be stale as soon as their files are written. */
  facts: CallStep[];
  failures: string[];
  status: ReplyStatus;
  /** Why the task goes on if the status is `continue`. */
  cause: RequestCause;
}

export interface StoredReply {
  id: string;
  text: string;
  reasoning?: string;
  cutOff: boolean;
  providerId: string;
  /** What the prompt asked for. */
  format?: ReplyFormat;
}

/** How one member of a team run ended. */
export interface MemberReport {
  name: string;
  /** `improved`: it breaks nothing, but is not proved. */
  standing: 'passed' | 'improved' | 'failed';
  reason: string;
  message: string;
  plan: PlanStep[];
  /** Why it did not pass, as the merge needs it. */
  evidence: string;
  failures: number;
  changedFiles: number;
  facts: NewFact[];
  checks: { command: string; outcome: CheckRun['outcome']; ran?: number }[];
}

export interface Team {
  id: string;
  candidates: number;
  /** Goes on after the first candidate that passes. */
  tryAll: boolean;
  agreed: boolean;
  /** The user's answer to the last card, for the run itself or for the member that asked. */
  answer?: ApprovalAnswer;
  reports: MemberReport[];
  spent: Record<string, Spend>;
}

/** A team's winning work, until the user has said yes or no to it. */
export interface TeamResult {
  teamId: string;
  winner: string;
  reason: string;
  files: FileChange[];
  facts: NewFact[];
  /** Where it is stored as a patch. */
  patch?: string;
}

export type WorkingPhase =
  | { kind: 'team'; team: Team }
  | { kind: 'offering' }
  | { kind: 'preparing' }
  | { kind: 'ready'; cause: RequestCause }
  | { kind: 'replied'; reply: StoredReply }
  | { kind: 'running'; run: PlanRun }
  | { kind: 'verifying' };

export type PauseCause = ProviderFailure['kind'] | 'user' | 'ceiling' | 'stuck' | 'error';

export const waitsForProvider = (phase: Phase) =>
  phase.kind === 'paused' && !['user', 'ceiling', 'stuck', 'error'].includes(phase.cause);

/** The loop rests in these until the user acts. */
export type RestingPhase =
  | {
      kind: 'approving';
      approval: Approval;
      checks: Check[];
      grants: Record<string, Grant[]>;
      /** By item id: what the user has typed into the proposed files so far. */
      typed?: Record<string, string>;
      next: WorkingPhase;
    }
  | { kind: 'paused'; cause: PauseCause; result: TaskResult; next: WorkingPhase }
  | { kind: 'ended'; result: TaskResult };

export type Phase = WorkingPhase | RestingPhase;

/** Counts that start again with each message from the user. The time and the spend run on until the task ends. */
export interface Turn {
  startedAt: number;
  /** Position in `messages` of the first one that this turn answers. */
  firstMessage: number;
  spend: Spend;
  /** Resuming grants the ceilings anew, counted from here. */
  spentAtResume: Spend;
  /** The greatest cost that a team run stated. It holds until the user resumes at a ceiling. */
  mostRequests?: number;
  failures: number;
  /** `checks` names what failed, where that was the project's checks. */
  lastFailure?: { signature: string; times: number; checks?: string };
  requestsWithoutProgress: number;
  /** The last reply did nothing, and the model was told so. */
  nudged?: boolean;
  /** The last reply undid its own change and ran only in part. Only a proof shows that the part is enough. */
  ranInPart?: boolean;
  /** Digests of the calls and changes made, to tell progress from repetition. */
  tried: string[];
}

/** The snippet or the command with which the user showed a fault. */
export interface Example {
  language: 'python' | 'node';
  code: string;
  isCommand?: true;
  /** The number of the message that holds it. */
  message: number;
  /** Outside the project. It exists only while the example runs. */
  folder: string;
  /** Of its run before any change. */
  output?: string;
  ran?: ChangedLines[];
}

/** What the user has chosen for one task. */
export interface TaskChoices {
  /** Without one, the settings decide. */
  mode?: Mode;
  pinned: string[];
  excluded: string[];
}

export interface Task extends TaskChoices {
  id: string;
  title: string;
  /** The user gave it its title, so it is kept for good. */
  named?: boolean;
  /** Higher in the task that was put to work later, whatever the clock says. */
  order: number;
  /** Its last message was sent in Plan mode, which holds whatever the settings become. */
  planOnly?: boolean;
  /** The first root of the workspace that it belongs to. */
  folder: string;
  updatedAt: number;
  phase: Phase;
  messages: string[];
  inbox: { id: string; text: string }[];
  notes: PromptNote[];
  /** The model's latest messages, word for word, each with the number of the user's message that it answered. */
  modelMessages: { to: number; text: string }[];
  doneSoFar: string[];
  summary: string;
  plan: PlanStep[];
  /** Code kept in view, the newest first. */
  views: (CodeReference & { why: string })[];
  relevant: CodeReference[];
  /** What searches, listings and diffs gave, the oldest first. Each holds until the task changes a file that it is about. */
  looked?: PromptNote[];
  example?: Example;
  /** What the last prompt showed, to notice what others change. */
  shown: { files: { path: string; whole: boolean; hash: string }[]; head?: string };
  /** File actions that matched in a change set that was not written. They join the next one. */
  held: Action[];
  /** What the last dry run would have written. */
  previewed: ChangeSet[];
  /** What the user typed into proposals that were not written. */
  typedVersions: ChangeSet[];
  /** Remembered only if its work reaches the project. */
  heldFacts: NewFact[];
  grants: Grant[];
  turn: Turn;
  verification: VerificationState;
  teamResult?: TeamResult;
  /** From version 1: the files of its last piece of work, until its record of changes has taken them in. */
  changedInVersion1?: string[];
  sandboxId?: string;
  /** What a member of a team is there for. */
  assignment?: string;
}

export const NO_SPEND: Spend = { requests: 0, tokens: 0, dollars: 0 };

export function newTurn(now: number, firstMessage: number): Turn {
  return {
    startedAt: now,
    firstMessage,
    spend: NO_SPEND,
    spentAtResume: NO_SPEND,
    failures: 0,
    requestsWithoutProgress: 0,
    tried: [],
  };
}

export function newTask(id: string, folder: string, now: number): Task {
  return {
    id,
    title: '',
    order: 0,
    pinned: [],
    excluded: [],
    folder,
    updatedAt: now,
    phase: {
      kind: 'ended',
      result: { status: 'needs_input', verified: false, reason: 'Nothing was asked yet.' },
    },
    messages: [],
    inbox: [],
    notes: [],
    modelMessages: [],
    doneSoFar: [],
    summary: '',
    plan: [],
    views: [],
    relevant: [],
    shown: { files: [] },
    held: [],
    previewed: [],
    typedVersions: [],
    heldFacts: [],
    grants: [],
    turn: newTurn(now, 0),
    verification: { work: newWork([]) },
  };
}

/** The user's words for the work in hand. */
export const goalOf = ({ messages, turn }: Task) => messages.slice(turn.firstMessage).join('\n');

export function isResting(phase: Phase): phase is RestingPhase {
  return phase.kind === 'approving' || phase.kind === 'paused' || phase.kind === 'ended';
}

/** Nothing is under way, and no card waits for an answer. */
export function isIdle(phase: Phase): phase is Extract<Phase, { kind: 'paused' | 'ended' }> {
  return phase.kind === 'paused' || phase.kind === 'ended';
}

export function teamOf(phase: Phase): Team | undefined {
  const working = 'next' in phase ? phase.next : phase;
  return working.kind === 'team' ? working.team : undefined;
}

export function newPlanRun(status: ReplyStatus, cause: RequestCause): PlanRun {
  return {
    steps: [],
    ruledOut: [],
    started: false,
    skipCommands: false,
    wrote: false,
    facts: [],
    failures: [],

    status,
    cause,
  };
}
