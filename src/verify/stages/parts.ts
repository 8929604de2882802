import { listOf } from '../../domain/phrases';
import { isConclusive } from '../checks/runs';
import { keyOf } from '../checks/suite';
import { failuresIn, observed } from '../observations';
import { belongsToTests } from '../tampering/tests-side';
import type { Trial } from '../trial';
import { secondsInCopy } from './examine';
import { fixedBetween } from './without';

const MAX_TEST_FILES = 6;
const ASKS_FOR_TESTS =
  /\b(add|write|with|include|create|update|adjust)\b[^.\n]{0,30}\b(tests?|specs?)\b|\bprove\b/i;

/**
 * A weak model often gets the fix right and its own test wrong. Where the work fails, and the project's own tests
 * prove its source edits alone in a copy, taking its test edits back is offered as a mend.
 */
export async function parts(trial: Trial): Promise<void> {
  const { subject, intent, suites, ranked } = trial.about;
  const edited = subject.changes.filter(belongsToTests);
  const isEdited = (path?: string) => edited.some((change) => change.path === path);
  const failures = failuresIn(trial.observations, 'new', 'unknown');
  if (trial.work.partsTriedOn === trial.about.tree || failures.some(({ file }) => file && !isEdited(file)))
    return;
  const fails =
    failures.length > 0 ||
    observed(trial.observations, 'problem').some(({ problem }) => isEdited(problem.path));
  if (!fails || edited.length === 0 || subject.sources.length === 0) return;
  if (ASKS_FOR_TESTS.test(intent.text) || edited.some(({ binary }) => binary)) return;

  trial.work.partsTriedOn = trial.about.tree;
  const versions = subject.before.filter(({ path }) => isEdited(path));
  const isNew = (path: string) => edited.some((change) => change.path === path && change.before === null);
  let isProved = false;
  for (const suite of suites.filter(({ check, isAllowed }) => check.kind === 'test' && isAllowed)) {
    const ran = observed(trial.observations, 'ran').find(
      ({ finding }) => keyOf(finding.run.check) === keyOf(suite.check),
    );
    const near = ranked
      .map(({ path }) => path)
      .filter((path) => suite.selection?.tests.includes(path) && !isNew(path));
    if (suite.selection?.tests.every(isNew)) continue;
    const tests = near.length > 0 ? near.slice(0, MAX_TEST_FILES) : undefined;
    const part = {
      tests,
      seconds: ran ? secondsInCopy(trial, suite, ran.finding.run) : trial.settings.budgetSeconds,
    };
    const before = (await trial.inCopy(suite, part, 'before'))?.run;
    if (before?.outcome !== 'failed') continue;
    const alone = (await trial.inCopyWith(suite, part, versions))?.run;
    if (!alone || !isConclusive(alone) || alone.failures.some((name) => !before.failures.includes(name)))
      return;
    isProved ||= fixedBetween(before, alone).length > 0;
  }
  if (!isProved) return;
  const paths = listOf(edited.map(({ path }) => path));
  const mend = {
    files: edited.map(({ path, before, after }) => ({ path, before: after, after: before })),
    by: [`taking back the model's failing edits to ${paths}, since the project's own tests prove the rest`],
  };
  trial.note({ kind: 'mend', mend });
}
