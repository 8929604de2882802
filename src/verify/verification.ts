import type { FileChange } from '../domain/changes';
import type { Check, CheckRun, Verdict, VerificationState } from '../domain/checks';
import { newWork } from '../domain/checks';
import { Queue } from '../domain/queue';
import { findChecks, sameCommand } from './checks/detect';
import { isConclusive, keyOf, runCheck, runOf } from './checks/runs';
import type { JudgedCheck, RunScope, VerifyServices } from './ports';
import { weakensChecks } from './tampering/weakening';
import { judgeDone, suspectedFlakes } from './verdict';

/** The only writer of what has been proved of one task's work. */
export class Verification {
  /** Checks share ports and build folders, so one task runs them one at a time. */
  private readonly queue = new Queue();

  constructor(
    private readonly state: VerificationState,
    private readonly services: VerifyServices,
  ) {}

  get baseline(): readonly CheckRun[] {
    return this.state.work.baseline;
  }

  /** What follows is a new piece of work, judged apart from the changes so far. */
  async beginWork(): Promise<void> {
    this.state.work = newWork((await this.services.changes.sets()).map(({ id }) => id));
  }

  /** What this piece of work has changed. */
  changed(): Promise<FileChange[]> {
    return this.services.changes.files({ afterSets: this.state.work.earlierSets });
  }

  async changedPaths(): Promise<string[]> {
    return (await this.changed()).map(({ path }) => path);
  }

  /** Judged from the start of the work, so that mending a test that the task itself added is no offence. */
  async withWeakeningFlags(files: FileChange[]): Promise<FileChange[]> {
    const changed = await this.changed();
    return files.map((file) => {
      const { before } = changed.find(({ path }) => path === file.path) ?? file;
      const text = weakensChecks({ ...file, before });
      return text ? { ...file, flags: [...file.flags, { kind: 'weakens-checks', text }] } : file;
    });
  }

  /** The checks for the work so far and for `paths`, which are about to change. */
  async checks(signal: AbortSignal, paths: string[] = []): Promise<JudgedCheck[]> {
    await this.services.sandbox?.ready(signal);
    const checks = await findChecks(this.services, [...new Set([...(await this.changedPaths()), ...paths])]);
    return Promise.all(checks.map((check) => this.judge(check)));
  }

  async allowedChecks(signal: AbortSignal, paths: string[] = []): Promise<JudgedCheck[]> {
    return (await this.checks(signal, paths)).filter(({ verdict }) => verdict === 'allow');
  }

  /** The project's check that this command spells, if any. */
  async checkSpelled(command: string): Promise<Check | undefined> {
    const checks = await findChecks(this.services, await this.changedPaths());
    return checks.find((check) => check.folder === '' && sameCommand(check, command));
  }

  /** Records the command that the user allowed for this check, or null for none. */
  noteConsent(check: Check, command: string | null): void {
    const { work } = this.state;
    work.consent = [
      ...work.consent.filter((entry) => entry.check !== keyOf(check)),
      { check: keyOf(check), command },
    ];
  }

  /** For a team's member, who has the user's consent to the same checks. */
  inherited(): VerificationState {
    return { work: { ...newWork([]), consent: structuredClone(this.state.work.consent) } };
  }

  noteEarlierFailuresReported(): void {
    this.state.work.earlierReported = true;
  }

  /** For when something that is no part of the tree may have changed, such as the installed packages. */
  forgetRuns(): void {
    this.state.work.findings = [];
  }

  async acceptTestChanges(): Promise<void> {
    this.state.work.testChangesAcceptedOn = await this.services.changes.tree();
  }

  markFailuresKnown(): Promise<void> {
    return this.services.checkRecords.markKnown(this.state.work.findings.flatMap(({ run }) => run.failures));
  }

  /** Those in the settings, and those that the user has marked. */
  async knownFailures(): Promise<string[]> {
    const { settings, checkRecords } = this.services;
    return [...settings().checks.knownFailures, ...(await checkRecords.knownFailures())];
  }

  /** The runs on the files as they are now. */
  async currentRuns(): Promise<CheckRun[]> {
    const tree = await this.services.changes.tree();
    return this.state.work.findings.filter((finding) => finding.tree === tree).map(({ run }) => run);
  }

  /** The last verdict's words, if the files are still those that it was about. */
  async standingVerdict(): Promise<string | undefined> {
    const { lastVerdict } = this.state;
    return lastVerdict?.tree === (await this.services.changes.tree()) ? lastVerdict.reason : undefined;
  }

  /** Records how these checks stand on the untouched tree. Does nothing once a file has changed. */
  takeBaseline(checks: JudgedCheck[], scope: RunScope, { fresh = false } = {}): Promise<void> {
    return this.queue.run(async () => {
      const { work } = this.state;
      const { changes, checkRecords } = this.services;
      if (checks.length === 0 || (await this.changed()).length > 0) return;
      const tree = await changes.tree();
      const cached = fresh ? [] : await checkRecords.cachedRuns(tree);
      for (const judged of checks) {
        const earlier = runOf(work.baseline, judged.check);
        // An earlier result counts only if the files are the same, but a time-out is not sat through twice.
        const known =
          runOf(cached, judged.check) ?? (earlier && !isConclusive(earlier) ? earlier : undefined);
        const run = known ?? (await runCheck(judged, 'before', scope));
        work.baseline = [...work.baseline.filter((each) => each !== earlier), run];
        if (!known) await checkRecords.cacheRuns(tree, [run]);
      }
    });
  }

  /** Runs a check that the user has just allowed as a command. */
  async runNow(check: Check, scope: RunScope): Promise<CheckRun[]> {
    this.noteConsent(check, check.command);
    return this.run([await this.judge(check)], scope, { again: true });
  }

  /** Gives a run of each check on the files as they are now. Only `again` repeats one that there is. */
  run(checks: JudgedCheck[], scope: RunScope, { again = false } = {}): Promise<CheckRun[]> {
    return this.queue.run(async () => {
      if (checks.length === 0) return [];
      const { work } = this.state;
      const { changes, checkRecords } = this.services;
      const tree = await changes.tree();
      const findings = work.findings.filter((finding) => finding.tree === tree);
      const runs: CheckRun[] = [];
      for (const judged of checks) {
        const command = judged.step.title;
        const known = findings.find(({ run }) => keyOf(run.check) === keyOf(judged.check));
        const run = !again && known?.command === command ? known.run : await runCheck(judged, 'after', scope);
        findings.splice(known ? findings.indexOf(known) : findings.length, 1, { tree, command, run });
        runs.push(run);
      }
      // The reports that checks leave behind do not retire their own findings.
      const after = await changes.tree();
      work.findings = findings.map((finding) => ({ ...finding, tree: after }));
      await checkRecords.cacheRuns(tree, runs);
      return runs;
    });
  }

  /** Judges the model's claim that it is done, running what has not yet run on these files. */
  async judgeDone(checks: JudgedCheck[], scope: RunScope): Promise<Verdict> {
    const { work } = this.state;
    const allowed = checks.filter(({ verdict }) => verdict === 'allow');
    const first = await this.run(allowed, scope);
    const flakes = await Promise.all(suspectedFlakes(work.baseline, first).map((check) => this.judge(check)));
    const reruns = await this.run(flakes, scope, { again: true });
    const runs = first.map((run) => runOf(reruns, run.check) ?? run);
    const refused = checks.filter(({ verdict }) => verdict === 'deny').map(({ check }) => check.command);
    const verdict = await this.verdictOn(runs, refused);
    if (verdict.kind === 'retry') work.earlierReported ||= verdict.cause === 'earlier-failures';
    else if ((await this.changed()).length > 0)
      this.state.lastVerdict = { tree: await this.services.changes.tree(), reason: verdict.reason };
    return verdict;
  }

  /** Runs nothing and records nothing. */
  async verdictOn(runs: CheckRun[], refused: string[] = []): Promise<Verdict> {
    const { baseline, earlierReported, testChangesAcceptedOn } = this.state.work;
    const changed = await this.changed();
    const accepted =
      testChangesAcceptedOn !== undefined && testChangesAcceptedOn === (await this.services.changes.tree());
    return judgeDone({
      changedPaths: changed.map(({ path }) => path),
      before: baseline,
      after: runs,
      refused,
      knownFailures: await this.knownFailures(),
      earlierReported,
      weakened: accepted ? [] : changed.flatMap((file) => weakensChecks(file) ?? []),
      leaks: this.services.sandbox?.leaks ?? [],
    });
  }

  /** Resolves when no check is running. */
  idle(): Promise<void> {
    return this.queue.drained();
  }

  private async judge(check: Check): Promise<JudgedCheck> {
    const consent = this.state.work.consent.find((entry) => entry.check === keyOf(check));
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
}
