import type { Card, CheckSummary } from './chat';
import type { RunStage } from './checks';
import { listOf, plural } from './phrases';

type Run = NonNullable<NonNullable<Extract<Card, { kind: 'command' }>['check']>['runs']>[number];

const STAGES: Record<RunStage, string> = {
  after: '',
  rerun: 'once more',
  before: 'before the change',
  without: 'without the change',
  with: 'with it, in the same copy',
};

export function outcomeWords({ outcome, failures, ran }: CheckSummary): string {
  if (outcome === 'passed') return ran ? `${plural(ran, 'test')} passed` : 'Passed';
  if (outcome === 'failed') return failures.length > 0 ? `${failures.length} failed` : 'Failed';
  return { 'cannot-start': 'Could not start', 'timed-out': 'Out of time', 'no-tests': 'No test ran' }[
    outcome
  ];
}

/** One run of a check, as the panel and the terminal both say it. */
export function runWords({ stage, tests, summary }: Run): string {
  const what = !tests ? 'All' : tests.length > 2 ? plural(tests.length, 'file') : listOf(tests);
  return `${[what, STAGES[stage]].filter(Boolean).join(', ')}: ${summary ? outcomeWords(summary).toLowerCase() : 'running'}`;
}
