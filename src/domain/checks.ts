import type { PageScript, ShownApp } from './page';

export interface Check {
  /** A `fixer` mends files and judges nothing. A `page` is the dev server of a web app. */
  kind: 'test' | 'types' | 'build' | 'lint' | 'fixer' | 'page';
  /** Absent for a command that was configured, or that may start anything. */
  ecosystem?: string;
  command: string;
  /** The workspace folder that it runs in; empty for a single root's top. */
  folder: string;
  /** Added to the environment, such as the PATH of a virtual environment. */
  env?: Record<string, string>;
}

export interface CheckRun {
  check: Check;
  outcome: 'passed' | 'failed' | 'cannot-start' | 'timed-out' | 'no-tests';
  /** Tests or problems, by names that hold from run to run. */
  failures: string[];
  /** Where the runner names them. */
  passes: string[];
  /** By a failure's name, the file of its test, where the runner says. */
  files?: Record<string, string>;
  /** How many tests ran, where the runner says. */
  ran?: number;
  /** Of a linter or a compiler: all that it reports, by the workspace's paths. */
  problems?: { path: string; line: number; message: string }[];
  /** The failures as the model needs them. */
  digest: string;
  milliseconds: number;
}

/** How a check went when it last ran whole. */
export interface Habit {
  milliseconds: number;
  ending: 'finished' | 'cut-short' | 'cannot-start';
}

/** `proved`: a check fails without the change and passes with it. `unbroken`: checks reach it, and nothing new fails. */
export type Proof = 'proved' | 'unbroken' | 'none';

/** A verdict at a glance. */
export interface Evidence {
  headline: string;
  lines: { kind: 'proof' | 'ran' | 'doubt' | 'left-out'; text: string }[];
  app?: ShownApp;
}

export type VerdictOffer = 'ask-for-edits' | 'mark-known' | 'accept-test-changes' | 'prove' | 'run-rest';

export interface Conclusion {
  proof: Proof;
  /** All of the evidence, as one text. */
  reason: string;
  evidence: Evidence;
  /** The task was of a kind that nothing could prove, such as a question, so the lack is no warning. */
  needsNoProof: boolean;
  offers: VerdictOffer[];
  /** Earlier failures that remain. */
  remaining: string[];
  /** The tests that fail without the change and pass with it, even where something else stands in the way. */
  fixed: string[];
}

/** What is wrong, for the next request. */
export interface Objection {
  failures: string[];
  text: string;
  /** Under these keys it is noted as told, so that it costs one request and no more. */
  keys: string[];
}

export interface Mend {
  /** Null: the file does not exist. */
  files: { path: string; before: string | null; after: string | null }[];
  /** What did it, such as a formatter's command. */
  by: string[];
  /** Set where it may take back something right, so that it waits for a person in every mode. */
  question?: { title: string; detail: string };
}

export type Verdict =
  | { kind: 'mend'; mend: Mend }
  /** Other checks have become known, which may need approval. */
  | { kind: 'again' }
  | { kind: 'retry'; objection: Objection }
  | { kind: 'end'; conclusion: Conclusion };

/** By path: whether a run loaded the file, and which of its changed lines it did not run. */
export type Coverage = Record<string, { loaded: boolean; unrun: number[] }>;

/** A run holds only for the files that it ran on and the command that really ran. */
export interface Finding {
  tree: string;
  command: string;
  /** The test files that it was narrowed to. */
  tests?: string[];
  /** Its time limit, so that a run which was cut short is repeated only with more. */
  seconds: number;
  inCopy?: true;
  isRerun?: true;
  run: CheckRun;
  coverage?: Coverage;
}

/** Why a check is run. All but `after` and `rerun` are on other files than the project has now. */
export type RunStage = 'after' | 'rerun' | 'before' | 'without' | 'with';

/** What `done` is judged on. It lasts from one `done` to the next. */
export interface Work {
  /** The change sets of the task's earlier pieces of work. */
  earlierSets: string[];
  /** The same for the last piece that changed sources and was not proved. Tests that follow it may prove it. */
  beforeUnproved?: string[];
  /** What the user asked for in that piece, and in this one. */
  unprovedGoal?: string;
  goal?: string;
  /** A sandbox that was applied during this piece. Its one set holds the earlier pieces' tests too. */
  appliedSet?: string;
  findings: Finding[];
  /** What the user said to each check: the command to run for it, or null for no. */
  consent: { check: string; command: string | null }[];
  /** The keys of the objections that have been to the model. */
  told: string[];
  /** The tree whose parts were last tried apart. */
  partsTriedOn?: string;
  /** A team has had its say on all but new failures. */
  isSettled?: true;
  /** By path, the editor's errors from before the first write to that file. */
  editorErrors: Record<string, string[]>;
  /** The tree that was last offered mends, and the change set that holds them. */
  mended?: { tree: string; setId?: string };
  /** The tree on which the user accepted the changes to tests. */
  testChangesAcceptedOn?: string;
  /** The user asked for the checks that the time budget left out. */
  runsEverything?: true;
  /** What the model has tried in the page. A verdict runs them again. */
  pageScripts?: PageScript[];
}

/** Stored with the task. Only `Verification` writes it. */
export interface VerificationState {
  work: Work;
  /** How the changed files stood when they were last judged. It says nothing of any other tree. */
  lastVerdict?: { tree: string; reason: string; proof: Proof; isSound: boolean };
}

export function newWork(earlierSets: string[]): Work {
  return { earlierSets, findings: [], consent: [], told: [], editorErrors: {} };
}
