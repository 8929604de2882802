import type { CheckRun } from '../../domain/checks';
import type { Phase, Task } from '../../domain/task';
import { withApproval } from '../approval/ask';
import type { LoopContext } from '../context';
import { reportChecks, retractCheckReport } from '../prompt/next-prompt';
import { TOLD } from '../prompt/wording';
import { scopeOf } from '../steps';

/** How long checks may hold an open slot back when the goal is not about them. */
const HOLD_MILLISECONDS = 2_000;
const CHECKS = String.raw`(?:tests?|specs?|suite|checks?|build|ci|lint(?:er)?|type ?check(?:er)?|tsc|pytest|compil\w+)`;
const FAILING = '(?:fail(?:s|ed|ing|ures?)?|broke|broken|red|errors)';
const ABOUT_FAILING_CHECKS = new RegExp(
  String.raw`\b${CHECKS}\b(?: \S+){0,3} ${FAILING}\b|\b${FAILING}(?: \w+)? ${CHECKS}\b|\b${CHECKS} (?:do(?:es)?n.t|do(?:es)? not|won.t) pass`,
  'i',
);

export function tellCheckResults(
  task: Task,
  runs: readonly CheckRun[],
  describe: (run: CheckRun) => string,
): void {
  const failures = runs.filter((run) => run.outcome === 'failed').map(describe);
  if (failures.length > 0) reportChecks(task, failures.join('\n\n'));
  else retractCheckReport(task);
}

/** Waits for `work`, but no longer than the time given or until the user says Send now. */
export async function holdRequestFor(
  context: LoopContext<'clock'>,
  work: Promise<void>,
  milliseconds = HOLD_MILLISECONDS,
) {
  const { services, progress, signal } = context;
  const released = new AbortController();
  progress.set({ release: () => released.abort() });
  const timeout = services.clock.sleep(milliseconds, AbortSignal.any([signal, released.signal]));
  // A check that breaks here breaks again where its result is needed, and is reported there.
  await Promise.race([work.catch(() => {}), timeout.catch(() => {})]);
  released.abort();
  progress.set({ release: undefined });
  signal.throwIfAborted();
}

/** Starts the checks that are allowed, so that their failures ride along in the first request. */
export async function prepare(
  context: LoopContext<'verification' | 'toolbox' | 'permits' | 'settings' | 'mode' | 'emit' | 'clock'>,
): Promise<Phase> {
  const { task, services, signal } = context;
  const { verification } = services;
  const ready = { kind: 'ready', cause: 'user' } as const;
  if (services.mode() === 'plan' || (await verification.changed()).length > 0) return ready;
  const runFirst = ABOUT_FAILING_CHECKS.test(task.messages.at(-1) ?? '');
  const checks = await verification.checks(signal);
  if (runFirst) {
    const phase = await withApproval(
      services,
      'Run the checks first, so that the request has their failures?',
      { kind: 'preparing' },
      checks,
    );
    if (phase.kind === 'approving') return phase;
  }
  const allowed = checks.filter(({ verdict }) => verdict === 'allow');
  if (allowed.length === 0) return ready;
  const baseline = verification.takeBaseline(allowed, scopeOf(context), { fresh: runFirst }).then(() => {
    // Failures that arrive after the first reply are left to the verdict.
    if (task.turn.spend.requests === 0) tellCheckResults(task, verification.baseline, TOLD.failsBefore);
  });
  const limit = runFirst ? services.settings().checks.timeoutSeconds * 1000 * allowed.length : undefined;
  await holdRequestFor(context, baseline, limit);
  return ready;
}
