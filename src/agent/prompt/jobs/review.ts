import { asksForReview, isBrief, mayAskForReview } from '../../../domain/jobs';
import { listOf, plural, printable } from '../../../domain/phrases';
import { isTestPath } from '../../../domain/test-paths';
import type { PromptSources } from '../../ports';
import type { GitState } from '../git-state';
import { JOBS } from '../job-wording';
import { A_LITTLE, type Material } from './material';
import { type Margin, NumberedDiff } from './numbered-diff';
import { type ReviewedFile, reviewedFiles } from './review-files';
import { reviewRange } from './review-range';
import { fenced, type VersionSources } from './versions';

type Sources = VersionSources & Pick<PromptSources, 'compiler' | 'changes'>;
type Diffed = ReviewedFile & { diff?: NumberedDiff };

const SHARE = 0.75;
/** For the heading, and for the names of the files that find no room. */
const SPARE_TOKENS = 400;
const MARGINS: Margin[] = ['function', 3, 1];

function blockOf({ path, how, diff }: Diffed, margin: Margin): string {
  const title = `### ${printable(path)} (${printable(how)}${diff ? '' : '; not shown'})`;
  return diff?.hunks.length ? `${title}\n${fenced(diff.lines(margin), 'diff')}` : title;
}

/** The widest margin at which all fit. If none does, source comes before tests, and the rest is named. */
async function fit({ compiler }: Sources, files: Diffed[], tokens: number) {
  const sizeOf = (text: string) =>
    text.length > 10 * tokens ? Number.POSITIVE_INFINITY : compiler.countTokens(text);
  for (const margin of MARGINS) {
    const blocks = files.map((file) => blockOf(file, margin));
    if ((await sizeOf(blocks.join('\n'))) <= tokens) return { margin, blocks, kept: files };
  }
  const margin = 1;
  const lateness = ({ path, how }: Diffed) => (how === 'deleted' ? 2 : Number(isTestPath(path)));
  const kept: Diffed[] = [];
  let left = tokens;
  for (const file of files.toSorted((a, b) => lateness(a) - lateness(b))) {
    const size = (await sizeOf(blockOf(file, margin))) + 1;
    if (size > left) continue;
    left -= size;
    kept.push(file);
  }
  // One that is too large by itself is cut by the section.
  if (kept.length === 0) kept.push(...files.slice(0, 1));
  return { margin, blocks: kept.map((file) => blockOf(file, margin)), kept };
}

/** Once a task's work is committed, "it" is that, and not what else the user has under way. */
async function meansOwnCommit({ changes }: Sources, goal: string, git: GitState): Promise<boolean> {
  const own = /\breview (it|that|your)\b/i.test(goal) ? await changes.files() : [];
  return own.length > 0 && !own.some(({ path }) => git.changed.includes(path));
}

/** The whole diff that a review is about, with the functions around it. */
export async function reviewMaterial(
  sources: Sources,
  {
    goal,
    git,
    budget,
    isLookingOnly,
  }: { goal: string; git: GitState; budget: number; isLookingOnly: boolean },
): Promise<Material | undefined> {
  const isAsked = isBrief(goal) && asksForReview(goal);
  const isOwnCommitted = await meansOwnCommit(sources, goal, git);
  const mayBe = (git.changed.length > 0 || isOwnCommitted) && (mayAskForReview(goal) || asksForReview(goal));
  if (git.head === undefined || !(isAsked || mayBe)) return undefined;
  const titles = new Set<string>();
  const files: Diffed[] = [];
  for (const root of sources.workspace.roots) {
    // A root need not be in a repository.
    const range = await reviewRange(root.folder, goal, git.changed.length === 0 || isOwnCommitted).catch(
      () => undefined,
    );
    if (!range) continue;
    titles.add(range.title);
    for (const file of await reviewedFiles(sources, root, range))
      files.push({ ...file, diff: file.sides && new NumberedDiff(file.sides.before, file.sides.after) });
  }
  const cap = isAsked ? SHARE : 2 * A_LITTLE;
  const { margin, blocks, kept } = await fit(sources, files, cap * budget - SPARE_TOKENS);
  const leftOut = files.filter((file) => !kept.includes(file)).map(({ path }) => printable(path));
  const opening = [
    files.length > 0
      ? JOBS.diff(listOf([...titles]), plural(files.length, 'file'))
      : JOBS.noDiff(listOf([...titles])),
    isAsked && files.length > 0 && JOBS.review,
    leftOut.length > 0 && JOBS.diffLeftOut(listOf(leftOut, 25)),
  ];
  const shown = kept.flatMap(({ path, diff }) =>
    (diff?.spans(margin) ?? []).map(({ from, to }) => ({ path, lines: [from + 1, to] as [number, number] })),
  );
  return {
    section: {
      name: 'diff',
      heading: '# The changes',
      blocks: [opening.filter(Boolean).join('\n'), ...blocks],
      priority: 75,
      cap,
      shrink: 'cut-middle',
    },
    // An edit needs its lines without numbers.
    ...(isLookingOnly
      ? { shown }
      : { spots: shown.map((place) => ({ ...place, why: 'part of the changes' })) }),
    isAll: isAsked && isLookingOnly,
  };
}
