import type { FileChange } from '../../domain/changes';
import type { Finding } from '../../domain/checks';
import { isTestName } from '../checks/failure-names';

const ENDS_QUIETLY = /\b(process\.exit|sys\.exit|os\._exit|os\.Exit|exit)\( ?0? ?\)/;

/** Says how the changes make a check pass by running less of it, judged by its runs without and with them. */
export function cutsRunShort(
  changes: FileChange[],
  without: Finding,
  { command, run }: Finding,
): string | undefined {
  const hasFewer = without.command === command && (run.ran ?? Infinity) < (without.run.ran ?? 0);
  // Runners count a failure in a test's teardown, or of its file, as one more.
  const earlier = [...without.run.passes, ...without.run.failures.filter(isTestName)];
  const areAllNamed = run.passes.length > 0 && earlier.every((name) => run.passes.includes(name));
  if (hasFewer && !areAllNamed && run.outcome === 'passed')
    return `${run.check.command} runs fewer tests than without the change`;
  const addsExit = changes.some(
    ({ before, after }) => ENDS_QUIETLY.test(after ?? '') && !ENDS_QUIETLY.test(before ?? ''),
  );
  return run.check.kind === 'test' && run.ran === undefined && addsExit
    ? `The change may end ${run.check.command} before its tests have run`
    : undefined;
}
