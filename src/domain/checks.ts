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
