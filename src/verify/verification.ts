import type { FileChange } from '../domain/changes';
import type { Check, CheckRun, Verdict, VerificationState } from '../domain/checks';
import { newWork } from '../domain/checks';
import type { CommandResult } from '../domain/commands';
import { type PageScript, scriptLine } from '../domain/page';
import { Queue } from '../domain/queue';
import type { Diagnostic } from '../domain/workspace';
import { passedTestCommand, sameCommand } from './checks/commands';
import { type Projects, readProjects } from './checks/detect';
import { shellCall } from './checks/runs';
import { keyOf, suiteOf } from './checks/suite';
import { intentOf } from './intent';
import { namedTests } from './named-tests';
import { observed } from './observations';
import type { JudgedCheck, RunScope } from './ports';
import { STAGES } from './stages/all';
import { nearTests } from './stages/near-tests';
import { subjectOf } from './subject';
import { bentChecks } from './tampering/bent-checks';
import { belongsToTests } from './tampering/tests-side';
import { Trial } from './trial';
import { type Claim, conclusionOf, isSound, objectionTo } from './verdict';

const KEPT_FINDINGS = 60;
const KEPT_PAGE_SCRIPTS = 3;
const MOVED = 'the files changed while the checks ran.';

/** What the user asked for in this piece of work, and the checks for it. */
export interface Brief {
  goal: string;
  checks: JudgedCheck[];
}

/** The only writer of what has been proved of one task's work. */
export class Verification {
  /** Checks share ports and build folders, so one task runs them one at a time. */
  private readonly queue = new Queue();

  constructor(
    private readonly state: VerificationState,
    private readonly services: Trial['services'],
  ) {}

  /** What follows is a new piece of work, judged apart from the changes so far. */
  async beginWork(): Promise<void> {
    const { work, lastVerdict } = this.state;
    const editedSources = (await this.changed()).some((change) => !belongsToTests(change));
    const beforeUnproved = editedSources ? work.earlierSets : work.beforeUnproved;
    this.state.work = {
      ...newWork((await this.services.changes.sets()).map(({ id }) => id)),
      unprovedGoal: editedSources ? work.goal : work.unprovedGoal,
      beforeUnproved: lastVerdict?.proof === 'proved' ? undefined : beforeUnproved,
    };
  }

  noteSandboxApplied(setId: string): void {
    const { work } = this.state;
    if (work.earlierSets.length > 0) work.appliedSet = setId;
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
    const written = files.map((file) => ({
      ...file,
      before: (changed.find(({ path }) => path === file.path) ?? file).before,
    }));
    const others = changed.filter(({ path }) => !files.some((file) => file.path === path));
    const bent = await bentChecks([...others, ...written], this.services.workspace);
    return files.map((file) => {
      const text = bent.find(({ path }) => path === file.path)?.text;
      return text ? { ...file, flags: [...file.flags, { kind: 'weakens-checks', text }] } : file;
    });
  }

  /** The checks and fixers for the work so far and for `paths`, which are about to change. */
  async checks(signal: AbortSignal, paths: string[] = []): Promise<JudgedCheck[]> {
    await this.services.sandbox?.ready(signal);
    const changed = [...new Set([...(await this.changedPaths()), ...paths])];
    const projects = await readProjects(this.services);
    const fixers = (await projects.fixers(changed)).map(({ check }) => check);
    const { pages } = this.services;
    const server = (await pages.appOf(changed, projects))?.server?.check;
    const servers = server?.command && pages.browser ? [server] : [];
    return Promise.all(
      [...fixers, ...(await this.find(projects, changed)), ...servers].map((check) => this.judge(check)),
    );
  }

  /** The project's check that this command spells, if any. */
  async checkSpelled(command: string): Promise<Check | undefined> {
    const checks = await this.find(await readProjects(this.services), await this.changedPaths());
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

  /** A command that is no check has run. It may have installed something, or shown how this project is tested. */
  async noteCommand(command: string, result: CommandResult | undefined): Promise<void> {
    this.forgetRuns();
    const learned = result && passedTestCommand(command, result);
    if (!learned) return;
    await this.services.checkRecords.learn(learned);
    if (learned === command) this.noteConsent({ kind: 'test', command, folder: '' }, command);
  }

  /** A script that failed is kept only until the next, which may be its correction. */
  async notePageScript(script: PageScript): Promise<void> {
    const { work } = this.state;
    const tree = await this.services.changes.tree([]);
    const others = (work.pageScripts ?? []).filter(
      ({ steps, passed }) => passed && scriptLine(steps) !== scriptLine(script.steps),
    );
    if (script.steps.length > 0)
      work.pageScripts = [...others, { ...script, tree }].slice(-KEPT_PAGE_SCRIPTS);
  }

  /** Call it before a write, with the editor's problems in those files. */
  noteEditorErrors(paths: string[], diagnostics: Diagnostic[]): void {
    const { editorErrors } = this.state.work;
    for (const path of paths.filter((each) => !Object.hasOwn(editorErrors, each)))
      editorErrors[path] = diagnostics.filter((each) => each.path === path).map(({ message }) => message);
  }

  /** The mends that were last offered are this change set, which needs none itself. */
  noteMend(setId: string): void {
    const { mended } = this.state.work;
    if (mended) mended.setId = setId;
  }

  /** For a team's member, who has the user's consent to the same checks. */
  inherited(): VerificationState {
    return { work: { ...newWork([]), consent: structuredClone(this.state.work.consent) } };
  }

  /** From here on only a new failure is worth a request. */
  settle(): void {
    this.state.work.isSettled = true;
  }

  /** For when something that is no part of the tree may have changed, such as the installed packages. */
  forgetRuns(): void {
    this.state.work.findings = [];
  }

  liftBudget(): void {
    this.state.work.runsEverything = true;
  }

  async acceptTestChanges(): Promise<void> {
    this.state.work.testChangesAcceptedOn = await this.services.changes.tree([]);
  }

  async markFailuresKnown(): Promise<void> {
    await this.services.checkRecords.markKnown(
      (await this.currentRuns()).flatMap(({ failures }) => failures),
    );
  }

  /** The runs on the project's files as they are now. */
  async currentRuns(): Promise<CheckRun[]> {
    if (this.state.work.findings.length === 0) return [];
    const tree = await this.services.changes.tree([]);
    return this.state.work.findings
      .filter((each) => each.tree === tree && !each.inCopy)
      .map(({ run }) => run);
  }

  /** The last verdict, if the files are still those that it was about. */
  async standingVerdict(): Promise<VerificationState['lastVerdict']> {
    const { lastVerdict } = this.state;
    return lastVerdict?.tree === (await this.services.changes.tree()) ? lastVerdict : undefined;
  }

  /** For a task that is about failing checks: how they stand, as far as the time budget goes. */
  runFirst(brief: Brief, scope: RunScope): Promise<CheckRun[]> {
    return this.inTrial(brief, scope, async (trial) => {
      const { budgetSeconds, timeoutSeconds, commands } = trial.settings;
      const runs: CheckRun[] = [];
      const named = await namedTests(trial);
      for (const suite of trial.about.suites.filter(({ isAllowed }) => isAllowed)) {
        const own = named.filter((path) => suite.selection?.tests.includes(path));
        if (named.length > 0 && own.length === 0 && suite.check.kind === 'test') continue;
        const tests = own.length > 0 ? own : undefined;
        const seconds = tests || commands ? timeoutSeconds : Math.min(budgetSeconds, timeoutSeconds);
        runs.push((await trial.here(suite, { tests, seconds }, 'before')).run);
      }
      return runs;
    });
  }

  /** Runs a check that the user has just allowed as a command. */
  async runNow(check: Check, scope: RunScope): Promise<CheckRun[]> {
    this.noteConsent(check, check.command);
    return this.inTrial({ goal: '', checks: [await this.judge(check)] }, scope, async (trial) => {
      const part = { seconds: trial.settings.timeoutSeconds };
      return Promise.all(trial.about.suites.map(async (suite) => (await trial.here(suite, part)).run));
    });
  }

  /** In the middle of a plan: the runs in which the nearest tests fail for the change so far. */
  failingForNow(brief: Brief, scope: RunScope): Promise<CheckRun[]> {
    return this.inTrial(brief, scope, async (trial) => {
      await nearTests(trial);
      const failures = observed(trial.observations, 'failure').map(({ failure }) => failure);
      return [
        ...new Set(failures.filter(({ age, isNear }) => age === 'new' || isNear).map(({ run }) => run)),
      ];
    });
  }

  /** Judges the model's claim that it is done, running what has not yet run on these files. */
  async judgeDone(brief: Brief, scope: RunScope): Promise<Verdict> {
    const { work } = this.state;
    work.goal = brief.goal;
    let claim = await this.inTrial(brief, scope, (trial) => this.examine(trial));
    // What changed meanwhile may have been harmless, or a build's output. One more trial tells.
    if (claim.doubts.includes(MOVED))
      claim = await this.inTrial(brief, scope, (trial) => this.examine(trial));
    const [mending] = observed(claim.observations, 'mend');
    if (mending) return mending;
    const keys = brief.checks.map(({ check }) => keyOf(check));
    // A learned command may now stand in for a check that could not start.
    const hasFalseStart = observed(claim.observations, 'ran').some(
      ({ finding }) => finding.run.outcome === 'cannot-start',
    );
    const now = hasFalseStart ? await this.checks(scope.signal) : [];
    if (now.some(({ check }) => !keys.includes(keyOf(check)))) return { kind: 'again' };

    const conclusion = conclusionOf(claim);
    const { reason, proof } = conclusion;
    if (claim.hasChanges)
      this.state.lastVerdict = {
        tree: await this.services.changes.tree(),
        reason,
        proof,
        isSound: isSound(claim),
      };
    const objection = objectionTo(claim, (key) => work.isSettled || work.told.includes(key));
    work.told.push(...(objection?.keys ?? []));
    return objection ? { kind: 'retry', objection } : { kind: 'end', conclusion };
  }

  /** Resolves when no check is running. */
  idle(): Promise<void> {
    return this.queue.drained();
  }

  private async examine(trial: Trial): Promise<Claim> {
    const { changes, sandbox } = this.services;
    const { subject, intent, tree, suites } = trial.about;
    const hasChanges = subject.changes.length > 0;
    for (const stage of hasChanges ? STAGES : [])
      if (observed(trial.observations, 'mend').length === 0) await stage(trial);
    const hasMoved = hasChanges && tree !== (await changes.tree([]));
    if (hasMoved) this.state.work.findings = this.state.work.findings.filter((each) => each.tree !== tree);
    return {
      observations: trial.observations.filter(({ kind }) => kind !== 'mend' || !hasMoved),
      intent,
      tree,
      hasChanges,
      sources: subject.sources,
      tests: subject.tests,
      hasChecks: suites.some(({ check }) => check.kind !== 'fixer'),
      knownFailures: await trial.knownFailures(),
      doubts: [...(hasMoved ? [MOVED] : []), ...(sandbox?.leaks ?? [])],
    };
  }

  private inTrial<T>(
    { goal, checks }: Brief,
    scope: RunScope,
    use: (trial: Trial) => Promise<T>,
  ): Promise<T> {
    return this.queue.run(async () => {
      const { services } = this;
      const { work } = this.state;
      work.findings = work.findings.slice(-KEPT_FINDINGS);
      const tree = await services.changes.tree([]);
      const [projects, habits] = await Promise.all([readProjects(services), services.checkRecords.habits()]);
      const servers = checks.filter(({ check }) => check.kind === 'page');
      const suites = await Promise.all(
        checks.filter((each) => !servers.includes(each)).map((check) => suiteOf(check, projects, habits)),
      );
      const scripts = suites.flatMap((suite) => suite.scripts);
      const subject = await subjectOf(services, work, scripts, goal);
      // A changed helper or fixture has its own tests to break.
      const helpers = subject.changes.filter(belongsToTests).map(({ path }) => ({ path, lines: [] }));
      const hasTests = suites.some(({ check }) => check.kind === 'test') && subject.changes.length > 0;
      const ranked = hasTests ? await services.compiler.nearTests([...subject.sources, ...helpers]) : [];
      const trial = new Trial(
        { subject, intent: intentOf(goal), tree, projects, suites, servers, ranked },
        work,
        services,
        scope,
      );
      return use(trial).finally(() => trial.dispose());
    });
  }

  /** A command that was seen to run tests stands in where none is found that can start. */
  private async find(projects: Projects, changed: string[]): Promise<Check[]> {
    const { settings, checkRecords } = this.services;
    const { commands } = settings().checks;
    const checks = await projects.checks(changed, commands);
    if (commands) return checks;
    const [habits, learned] = await Promise.all([checkRecords.habits(), checkRecords.learned()]);
    const canTest = checks.some(
      (check) => check.kind === 'test' && habits[keyOf(check)]?.ending !== 'cannot-start',
    );
    if (canTest || !learned || checks.some((check) => sameCommand(check, learned))) return checks;
    return [...(await projects.checks(changed, [learned])), ...checks];
  }

  async judge(check: Check, seconds?: number): Promise<JudgedCheck> {
    const { toolbox, settings } = this.services;
    const consent = this.state.work.consent.find((entry) => entry.check === keyOf(check));
    const command = consent?.command ?? check.command;
    const step = await toolbox.prepareCall(
      shellCall({ ...check, command }, seconds ?? settings().checks.timeoutSeconds),
    );
    const { verdict } = step.decision;
    if (!consent || verdict === 'deny') return { check, command, step, verdict };
    return { check, command, step, verdict: consent.command === null ? 'deny' : 'allow' };
  }
}
