import type { Check, CheckRun } from '../domain/checks';
import { Queue } from '../domain/queue';
import type { Task, Work } from '../domain/task';
import type { CallStep } from '../domain/tools';
import type { Span } from '../domain/tracing';
import { detectChecks } from '../verify/checks/detect';
import { readCheckRun } from '../verify/checks/read-run';
import type { PromptSources, TaskServices } from './ports';
import type { ProgressView } from './progress-view';
import { commandCard, runStep } from './steps';
import { fingerprintOf } from './tree';

export const keyOf = (check: Check) => `${check.folder}: ${check.command}`;

export const runOf = (runs: CheckRun[], check: Check) =>
  runs.find((run) => keyOf(run.check) === keyOf(check));

/** Records the command that the user allowed for this check, or null for none. */
export function noteConsent(work: Work, check: Check, command: string | null): void {
  const others = work.consent.filter((entry) => entry.check !== keyOf(check));
  work.consent = [...others, { check: keyOf(check), command }];
}

export const isConclusive = ({ outcome }: CheckRun) => outcome === 'passed' || outcome === 'failed';

export async function findChecks(sources: PromptSources, changed: string[]): Promise<Check[]> {
  return detectChecks({
    workspace: sources.workspace,
    settings: sources.settings().checks,
    changed,
    shell: sources.shell,
    pythonPath: await sources.editor?.pythonPath(),
  });
}

/** Those in the settings, and those that the user has marked. */
export async function knownFailuresOf(services: TaskServices): Promise<string[]> {
  return [...services.settings().checks.knownFailures, ...(await services.project.knownFailures())];
}

export interface JudgedCheck {
  check: Check;
  step: CallStep;
  /** The policy's verdict, with what the user has already said about this check. */
  verdict: 'allow' | 'ask' | 'deny';
}

/** Runs the project's checks, through the same tools and policy as any command. */
export class Verifier {
  /** Checks share ports and build folders, so one task runs them one at a time. */
  private readonly queue = new Queue();

  constructor(
    private readonly task: Task,
    private readonly services: TaskServices,
    private readonly progress: ProgressView,
    private readonly span: Span,
  ) {}

  /** The checks for the work so far and for `paths`, which are about to change. */
  async judged(paths: string[] = []): Promise<JudgedCheck[]> {
    const checks = await findChecks(this.services, [...new Set([...this.task.work.changed, ...paths])]);
    return Promise.all(checks.map((check) => this.judge(check)));
  }

  async allowed(paths: string[] = []): Promise<JudgedCheck[]> {
    return (await this.judged(paths)).filter(({ verdict }) => verdict === 'allow');
  }

  async judge(check: Check): Promise<JudgedCheck> {
    const consent = this.task.work.consent.find((entry) => entry.check === keyOf(check));
    const step = await this.services.toolbox.prepareCall({
      name: 'shell',
      arguments: {
        command: consent?.command ?? check.command,
        folder: check.folder || undefined,
        env: check.env,
        interactive: false,
        timeoutSeconds: this.services.settings().checks.timeoutSeconds,
      },
    });
    const { verdict } = step.decision;
    if (!consent || verdict === 'deny') return { check, step, verdict };
    return { check, step, verdict: consent.command === null ? 'deny' : 'allow' };
  }

  /** Records how these checks stand on the untouched tree. Does nothing once a file has changed. */
  takeBaseline(checks: JudgedCheck[], signal: AbortSignal, { fresh = false } = {}): Promise<void> {
    return this.queue.run(async () => {
      const { work } = this.task;
      if (work.changed.length > 0 || checks.length === 0) return;
      const tree = await this.fingerprint();
      const cached = fresh ? [] : await this.services.project.cachedRuns(tree);
      for (const judged of checks) {
        const earlier = runOf(work.baseline, judged.check);
        // An earlier result counts only if the files are the same, but a time-out is not sat through twice.
        const known =
          runOf(cached, judged.check) ?? (earlier && !isConclusive(earlier) ? earlier : undefined);
        const run = known ?? (await this.execute(judged, 'before', signal));
        work.baseline = [...work.baseline.filter((each) => each !== earlier), run];
        if (!known) await this.services.project.cacheRuns(tree, [run]);
      }
    });
  }

  run(checks: JudgedCheck[], signal: AbortSignal): Promise<CheckRun[]> {
    return this.queue.run(async () => {
      if (checks.length === 0) return [];
      const tree = await this.fingerprint();
      const runs: CheckRun[] = [];
      for (const judged of checks) runs.push(await this.execute(judged, 'after', signal));
      await this.services.project.cacheRuns(tree, runs);
      return runs;
    });
  }

  /** Resolves when no check is running. */
  idle(): Promise<void> {
    return this.queue.drained();
  }

  private async fingerprint(): Promise<string> {
    return fingerprintOf(await this.services.tree.read());
  }

  private async execute({ check, step }: JudgedCheck, stage: 'before' | 'after', signal: AbortSignal) {
    signal.throwIfAborted();
    const { chat } = this.services;
    chat.put(step.id, { ...commandCard(step, 'running'), check: { stage } });
    this.progress.set({ doing: `Running ${step.title}` });
    const result = await runStep(this.services, step, this.span, signal);
    this.progress.set({ doing: undefined });
    if (signal.aborted) {
      chat.put(step.id, { ...commandCard(step, 'skipped'), process: { kind: 'stopped' }, check: { stage } });
      signal.throwIfAborted();
    }
    const run: CheckRun = result.command
      ? readCheckRun(check, result.command)
      : { check, outcome: 'cannot-start', failures: [], passes: [], digest: result.text, milliseconds: 0 };
    const { outcome, failures, ran, milliseconds } = run;
    chat.put(step.id, {
      ...commandCard(step, outcome === 'passed' ? 'ok' : 'failed', result),
      check: { stage, summary: { outcome, failures: failures.slice(0, 20), ran, milliseconds } },
    });
    return run;
  }
}
