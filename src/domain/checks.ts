export interface Check {
  kind: 'test' | 'types' | 'lint';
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
  /** How many tests ran, where the runner says. */
  ran?: number;
  /** The failures as the model needs them. */
  digest: string;
  milliseconds: number;
}

export type Verdict =
  /** The evidence goes into the next request. */
  | {
      kind: 'retry';
      cause: 'new-failures' | 'earlier-failures';
      failures: string[];
      evidence: string;
    }
  | {
      kind: 'end';
      verified: boolean;
      /** What was verified and in what scope, or why not. */
      reason: string;
      /** What the user can do about it with one click. */
      offer?: 'ask-for-edits' | 'mark-known' | 'accept-test-changes';
      /** Earlier failures that remain. */
      remaining: string[];
    };

/** A run holds only for the files that it ran on and the command that really ran. */
export interface Finding {
  tree: string;
  command: string;
  run: CheckRun;
}

/** What `done` is judged on. It lasts from one `done` to the next. */
export interface Work {
  /** The change sets of the task's earlier pieces of work. */
  earlierSets: string[];
  /** The checks on the tree as it was before the first write. */
  baseline: CheckRun[];
  findings: Finding[];
  /** What the user said to each check: the command to run for it, or null for no. */
  consent: { check: string; command: string | null }[];
  earlierReported: boolean;
  /** The tree on which the user accepted the changes to tests. */
  testChangesAcceptedOn?: string;
}

/** Stored with the task. Only `Verification` writes it. */
export interface VerificationState {
  work: Work;
  /** The last verdict on changed files. It says nothing of any other tree. */
  lastVerdict?: { tree: string; reason: string };
}

export function newWork(earlierSets: string[]): Work {
  return { earlierSets, baseline: [], findings: [], consent: [], earlierReported: false };
}
