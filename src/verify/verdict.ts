import type { Check, CheckRun, Verdict } from '../domain/checks';
import { listOf } from '../domain/phrases';
import { isBrokenCode, isTestName } from './checks/failure-names';

export interface DoneClaim {
  changedPaths: string[];
  before: CheckRun[];
  after: CheckRun[];
  /** The commands of checks that were not allowed to run. */
  refused?: string[];
  knownFailures: string[];
  /** The earlier failures have been to the model already. */
  earlierReported: boolean;
  /** Changes to tests or their configuration that the user has not accepted. */
  weakened: string[];
  /** Why a sandbox's checks may not have run on its own files. */
  leaks: string[];
}

type Ending = Extract<Verdict, { kind: 'end' }>;

interface Comparison {
  after: CheckRun;
  before?: CheckRun;
  fresh: string[];
  earlier: string[];
  fixed: string[];
}

const MAX_NAMED = 10;
const CHEAP_RERUN_MILLISECONDS = 20_000;
const FLAKY_SIGNS =
  /timed? ?out|EADDRINUSE|ECONNRESET|ECONNREFUSED|EBUSY|address already in use|deadline exceeded/i;

/** Decides what follows a `done`. */
export function judgeDone(claim: DoneClaim): Verdict {
  const verdict = judgeRuns(claim);
  if (verdict.kind === 'retry' || !claim.refused?.length) return verdict;
  return {
    ...verdict,
    verified: false,
    reason: `Not verified: ${listOf(claim.refused)} was not allowed to run.`,
  };
}

/** The first rule that fits wins. */
function judgeRuns(claim: DoneClaim): Verdict {
  if (claim.changedPaths.length === 0) {
    return {
      kind: 'end',
      verified: false,
      reason: 'No files changed',
      offer: 'ask-for-edits',
      remaining: [],
    };
  }
  const runs = compare(claim.before, claim.after);
  const fresh = unique(runs.flatMap((run) => run.fresh));
  if (fresh.length > 0) {
    const evidence = runs.filter((run) => run.fresh.length > 0).map(freshEvidence);
    return { kind: 'retry', cause: 'new-failures', failures: fresh, evidence: evidence.join('\n\n') };
  }
  const remaining = unique(runs.flatMap((run) => run.earlier));
  return remaining.length > 0 ? judgeEarlierFailures(claim, runs, remaining) : conclude(claim, runs, []);
}

/** Test runs worth repeating once before their new failures cost a request. */
export function suspectedFlakes(before: CheckRun[], after: CheckRun[]): Check[] {
  return compare(before, after)
    .filter(({ before: old, after: run, fresh }) => {
      if (run.check.kind !== 'test' || !old || fresh.length === 0 || fresh.some(isBrokenCode)) return false;
      const passedBefore =
        old.passes.length > 0 && fresh.every(isTestName)
          ? fresh.every((name) => old.passes.includes(name))
          : old.outcome === 'passed' || (old.outcome === 'failed' && old.failures.every(isTestName));
      return passedBefore && (run.milliseconds <= CHEAP_RERUN_MILLISECONDS || FLAKY_SIGNS.test(run.digest));
    })
    .map((run) => run.after.check);
}

function compare(befores: CheckRun[], afters: CheckRun[]): Comparison[] {
  return afters.map((after) => {
    const before = befores.find(
      ({ check }) => check.command === after.check.command && check.folder === after.check.folder,
    );
    const [old, failing, passing] = [
      new Set(before?.failures),
      new Set(after.failures),
      new Set(after.passes),
    ];
    const finished = after.outcome === 'passed' || after.outcome === 'failed';
    // Where the runner names what passed, a test that only went away was not fixed.
    const isFixed = (name: string) =>
      finished && !failing.has(name) && (passing.size === 0 || passing.has(name) || !isTestName(name));
    return {
      after,
      before,
      fresh: after.failures.filter((name) => !old.has(name)),
      earlier: after.failures.filter((name) => old.has(name)),
      fixed: [...old].filter(isFixed),
    };
  });
}

function judgeEarlierFailures(claim: DoneClaim, runs: Comparison[], remaining: string[]): Verdict {
  const unknown = remaining.filter((name) => !claim.knownFailures.includes(name));
  const fixed = unique(runs.flatMap((run) => run.fixed));
  if (fixed.length === 0 && unknown.length > 0 && !claim.earlierReported) {
    const failing = runs.filter((run) => run.earlier.some((name) => unknown.includes(name)));
    const evidence = [
      `These failed before your change and still fail: ${list(unknown)}`,
      'Fix them if the task covers them. If not, change nothing, answer done and say so.',
      ...failing.map(({ after }) => `${scopeOf(after)}:\n${after.digest}`),
    ].join('\n');
    return { kind: 'retry', cause: 'earlier-failures', failures: unknown, evidence };
  }
  if (fixed.length > 0 && unknown.length === 0) return conclude(claim, runs, remaining);
  const progress = fixed.length > 0 ? `${count(fixed, 'failure')} fixed` : 'Nothing new fails';
  const scope = scopes(runs.filter((run) => run.earlier.length > 0));
  const reason = `${progress}, but earlier failures remain (${scope}): ${list(remaining)}`;
  return {
    kind: 'end',
    verified: false,
    reason,
    remaining,
    ...(unknown.length > 0 && { offer: 'mark-known' }),
  };
}

/** Nothing fails, or nothing but known failures. */
function conclude(claim: DoneClaim, runs: Comparison[], remaining: string[]): Ending {
  const unverified = { kind: 'end', verified: false, remaining } as const;
  const gap = missingProof(runs);
  if (gap) return { ...unverified, reason: gap };
  if (claim.leaks.length > 0) return { ...unverified, reason: claim.leaks.join(' ') };
  if (claim.weakened.length > 0) {
    const reason = `The checks were changed, so passing them proves less: ${list(claim.weakened)}`;
    return { ...unverified, reason, offer: 'accept-test-changes' };
  }
  const testFixed = runs.some((run) => run.after.check.kind === 'test' && run.fixed.length > 0);
  const proof = testFixed ? 'a failing test now passes' : 'existing checks pass';
  const scope = scopes(runs.filter((run) => run.after.outcome !== 'no-tests'));
  const known =
    remaining.length > 0 ? `, apart from ${count(remaining, 'known failure')}: ${list(remaining)}` : '';
  return { kind: 'end', verified: true, reason: `Verified: ${proof} (${scope})${known}`, remaining };
}

function missingProof(runs: Comparison[]): string | undefined {
  if (runs.length === 0) return 'No check exists for this project. Name one in checks.commands.';
  const passed = runs.filter((run) => run.after.outcome === 'passed');
  const reason = runs.map(whyUnfinished).find(Boolean) ?? whyNoTests(runs);
  return reason && passed.length > 0 ? `${reason}. Exited without error: ${scopes(passed)}` : reason;
}

function whyUnfinished({ before, after }: Comparison): string | undefined {
  const scope = scopeOf(after);
  if (after.outcome === 'cannot-start') {
    return `The runner cannot start (${scope}): ${after.digest.split('\n').at(-1)?.slice(0, 200)}`;
  }
  if (after.outcome === 'timed-out') return `A check timed out (${scope})`;
  // A runner that counted its tests before and now counts none, or fewer while it fails, ended early.
  const ranBefore = before?.ran ?? 0;
  const endedEarly = (after.ran ?? 0) < (after.outcome === 'failed' ? ranBefore : Math.min(1, ranBefore));
  return endedEarly ? `Tests that ran before did not run (${scope})` : undefined;
}

function whyNoTests(runs: Comparison[]): string | undefined {
  const tests = runs.filter((run) => run.after.check.kind === 'test');
  if (tests.some((run) => run.after.outcome !== 'no-tests')) return undefined;
  return `No test ran (${tests.length > 0 ? scopes(tests) : 'the project has only lint or type checks'})`;
}

function freshEvidence({ after, fresh, earlier }: Comparison): string {
  const old = earlier.length > 0 ? `\nThese failed before your change too: ${list(earlier)}` : '';
  return `${scopeOf(after)} fails after your change: ${list(fresh)}${old}\n${after.digest}`;
}

function scopeOf({ check, ran }: CheckRun): string {
  const place = check.folder ? ` in ${check.folder}` : '';
  return `${check.command}${place}${ran ? `, ${ran} ${ran === 1 ? 'test' : 'tests'}` : ''}`;
}

const scopes = (runs: Comparison[]) => runs.map((run) => scopeOf(run.after)).join('; ');
const unique = (names: string[]) => [...new Set(names)];
const count = (names: string[], noun: string) => `${names.length} ${noun}${names.length === 1 ? '' : 's'}`;

function list(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.slice(0, MAX_NAMED).join('; ') + more;
}
