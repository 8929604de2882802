import type { Spot } from '../../../domain/context';
import { groupBy } from '../../../domain/groups';
import { plural, printable } from '../../../domain/phrases';
import type { Task } from '../../../domain/task';
import type { Diagnostic } from '../../../domain/workspace';
import { intentOf } from '../../../verify/intent';
import type { PromptSources } from '../../ports';
import { JOBS } from '../job-wording';
import type { Material } from './material';
import { sendableOnly, type VersionSources } from './versions';

type Sources = VersionSources & Pick<PromptSources, 'changes'>;
type Problem = Omit<Diagnostic, 'severity'>;

const SHARE = 0.3;
/** About what a problem takes: its line in the list, and its code with a header. */
const TOKENS_EACH = 70;
const EDITORS = /\b(?:all|every|the) (?:\w+ )?(?:problems|errors|warnings|diagnostics|squiggles)\b/i;

/** What the checks that the task is about have said of the files as they are now. */
async function reported(task: Task, { changes }: Sources, kinds: string[]): Promise<Problem[]> {
  const findings = task.verification.work.findings.filter(
    ({ run, inCopy }) => !inCopy && run.problems && kinds.includes(run.check.kind),
  );
  const tree = findings.length > 0 && (await changes.tree([]));
  return findings.flatMap((finding) => (finding.tree === tree && finding.run.problems) || []);
}

function blockOf(path: string, problems: Problem[]): string {
  const lines = [...groupBy(problems, ({ message }) => message)].map(
    ([message, same]) => `  ${same.map(({ line }) => line).join(', ')}: ${message}`,
  );
  return [printable(path), ...lines].join('\n');
}

/** For "fix the lint errors": all of them, by file and message, with their lines. */
export async function problemMaterial(
  task: Task,
  sources: Sources,
  { goal, budget, diagnostics }: { goal: string; budget: number; diagnostics: Diagnostic[] },
): Promise<Material | undefined> {
  const kinds = intentOf(goal).failing.filter((kind) => kind !== 'test');
  const ofChecks = await reported(task, sources, kinds);
  const found = ofChecks.length > 0 ? ofChecks : kinds.length > 0 || EDITORS.test(goal) ? diagnostics : [];
  const unique = new Map(found.map((each) => [JSON.stringify([each.path, each.line, each.message]), each]));
  const problems = await sendableOnly(sources, [...unique.values()], ({ path }) => [path]);
  if (problems.length === 0) return undefined;
  // In the order of files, so that a round finishes most of those that it opens.
  const now = [...groupBy(problems, ({ path }) => path)]
    .flatMap(([, own]) => own)
    .slice(0, Math.floor((0.8 * budget) / TOKENS_EACH));
  return {
    section: {
      name: 'all-problems',
      heading: '# Problems, by file and line',
      blocks: [
        JOBS.problems(plural(problems.length, 'problem'), problems.length - now.length),
        ...[...groupBy(now, ({ path }) => path)].map(([path, own]) => blockOf(path, own)),
      ],
      priority: 75,
      cap: SHARE,
      shrink: 'drop-last',
    },
    spots: now.map(({ path, line }): Spot => ({ path, lines: [line, line], why: 'has a problem' })),
    isAll: ofChecks.length > 0 && !intentOf(goal).failing.includes('test'),
  };
}
