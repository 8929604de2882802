import type { Spot } from '../../../domain/context';
import { asksAboutConflicts } from '../../../domain/jobs';
import { printable } from '../../../domain/phrases';
import type { WorkspaceRoot } from '../../../domain/workspace';
import { type Hunk, hunksBetween, splitLines } from '../../../edits/lines';
import { MARKER, wholeConflicts } from '../../../edits/syntax/conflicts';
import { askGit } from '../../../platform/git';
import { JOBS } from '../job-wording';
import { A_LITTLE, type Material } from './material';
import { fenced, maskedLines, prefixOf, readBlobs, sendableOnly, type VersionSources } from './versions';

/** A file that git could not merge. */
interface Unmerged {
  root: WorkspaceRoot;
  path: string;
  /** The ids of the base, of our side and of theirs. A side that deleted the file has none. */
  stages: (string | undefined)[];
  /** As it is now. Undefined if it is gone, or no text. */
  text?: string;
}

const SHARE = 0.45;
const MOST_FILES = 60;
const OPERATIONS = {
  MERGE_HEAD: 'merge',
  REBASE_HEAD: 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

async function unmergedFiles(sources: VersionSources): Promise<Unmerged[]> {
  const { workspace } = sources;
  const files = new Map<string, Unmerged>();
  for (const root of workspace.roots) {
    const listed = (await askGit(root.folder, ['ls-files', '--unmerged', '-z'])) ?? '';
    for (const [, id, stage, name] of listed.matchAll(/(?<=^|\0)100\d+ (\w+) (\d)\t([^\0]+)/g)) {
      const path = prefixOf(sources, root) + name;
      const file = files.get(path) ?? { root, path, stages: [undefined, undefined, undefined] };
      file.stages[Number(stage) - 1] = id;
      files.set(path, file);
    }
  }
  const sendable = await sendableOnly(sources, [...files.values()], ({ path }) => [path]);
  for (const file of sendable) file.text = (await workspace.readText(file.path).catch(() => undefined))?.text;
  return sendable;
}

const hasMarkers = (text = '') => splitLines(text).some((line) => MARKER.test(line) && !line.startsWith('='));

/** The unmerged files among `changed` that hold no marker any more. */
export async function resolvedFiles(sources: VersionSources, changed: string[]): Promise<Unmerged[]> {
  const files = changed.length > 0 ? await unmergedFiles(sources) : [];
  return files.filter(({ path, text }) => changed.includes(path) && !hasMarkers(text));
}

/** Where both sides changed the same or neighbouring lines of the base, and not alike: the three texts of each place. */
export function clashesOf(base: string[], ours: string[], theirs: string[]): string[][][] {
  const sides = [ours, theirs].map((lines) => ({ lines, hunks: hunksBetween(base, lines) }));
  const places: { from: number; to: number; hunks: Hunk[] }[] = [];
  for (const hunk of sides.flatMap(({ hunks }) => hunks).sort((a, b) => a.from - b.from)) {
    const last = places.at(-1);
    if (!last || hunk.from > last.to) places.push({ from: hunk.from, to: hunk.to, hunks: [hunk] });
    else Object.assign(last, { to: Math.max(last.to, hunk.to), hunks: [...last.hunks, hunk] });
  }
  return places.flatMap(({ from, to, hunks }) => {
    const texts = sides.flatMap((side) => {
      const own = hunks.filter((hunk) => side.hunks.includes(hunk));
      const [first, last] = [own[0], own.at(-1)];
      return first && last
        ? [side.lines.slice(first.newFrom - (first.from - from), last.newTo + to - last.to)]
        : [];
    });
    return texts.length === 2 && texts[0]?.join('\n') !== texts[1]?.join('\n')
      ? [[base.slice(from, to), ...texts]]
      : [];
  });
}

async function blockOf(sources: VersionSources, file: Unmerged, blobs: Map<string, Buffer>): Promise<string> {
  const { path, stages } = file;
  const title = `### ${printable(path)}`;
  const versions: string[][] = [];
  for (const id of stages) {
    const bytes = id && blobs.get(id);
    const text = id ? bytes && (await sources.workspace.decode(path, bytes)) : '';
    if (text === undefined) return `${title} (binary or huge, so not shown)`;
    versions.push(await maskedLines(sources, path, text));
  }
  const [base = [], ours = [], theirs = []] = versions;
  const labelled = (labels: string[], texts: string[][]) =>
    texts.map((lines, at) =>
      lines.length > 0 ? `${labels[at]}:\n${fenced(lines)}` : `${labels[at]}: nothing`,
    );
  if (stages[1] && stages[2])
    return [
      title,
      ...clashesOf(base, ours, theirs).flatMap((texts) => labelled(['Base', 'Ours', 'Theirs'], texts)),
    ].join('\n');
  const [gone, kept, lines] = stages[1] ? ['theirs', 'Ours', ours] : ['ours', 'Theirs', theirs];
  const changes = hunksBetween(base, lines).flatMap(({ from, to, newFrom, newTo }) =>
    labelled(['Base', kept], [base.slice(from, to), lines.slice(newFrom, newTo)]),
  );
  return [`${title} (${gone} deleted or moved this file)`, ...changes].join('\n');
}

async function describeOperation({ folder }: WorkspaceRoot): Promise<{ operation?: string; sides?: string }> {
  const subjectOf = async (ref: string) =>
    (await askGit(folder, ['log', '-1', '--no-show-signature', '--format=%h %s', ref, '--']))
      ?.trim()
      .slice(0, 200);
  const ours = await subjectOf('HEAD');
  for (const [ref, operation] of Object.entries(OPERATIONS)) {
    const theirs = await subjectOf(ref);
    if (theirs) return { operation, sides: JOBS.sides(operation, ours ?? '', theirs) };
  }
  return {};
}

/** Each open conflict of a merge or a rebase, with both sides and the base. */
export async function conflictMaterial(
  sources: VersionSources,
  { goal, hasConflicts }: { goal: string; hasConflicts: boolean },
): Promise<Material | undefined> {
  const isOpen = ({ text, stages }: Unmerged) =>
    stages[1] && stages[2] ? text === undefined || hasMarkers(text) : text !== undefined;
  const files = (hasConflicts ? await unmergedFiles(sources) : []).filter(isOpen).slice(0, MOST_FILES);
  const [first] = files;
  if (!first) return undefined;
  const blocks: string[] = [];
  for (const root of new Set(files.map((file) => file.root))) {
    const own = files.filter((file) => file.root === root);
    const blobs = await readBlobs(
      root.folder,
      own.flatMap(({ stages }) => stages.filter((id) => id !== undefined)),
    );
    for (const file of own) blocks.push(await blockOf(sources, file, blobs));
  }
  const isAll = asksAboutConflicts(goal);
  const { operation, sides } = await describeOperation(first.root);
  const spots = files.flatMap(({ path, text = '' }) =>
    wholeConflicts(splitLines(text)).map(
      ({ start, end }): Spot => ({ path, lines: [start + 1, end + 1], why: 'has a conflict' }),
    ),
  );
  return {
    section: {
      name: 'conflicts',
      heading: '# Conflicts',
      blocks: [
        [sides, isAll && JOBS.resolve, isAll && operation && JOBS.finish(operation)]
          .filter(Boolean)
          .join('\n'),
        ...blocks,
      ],
      priority: 75,
      cap: isAll ? SHARE : A_LITTLE,
      shrink: 'cut-middle',
    },
    spots,
    isAll,
  };
}
