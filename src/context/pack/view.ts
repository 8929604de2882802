import type { ContextQuery, ShownFile, Spot } from '../../domain/context';
import { isExcluded } from '../../domain/exclusions';
import { printable } from '../../domain/phrases';
import { CHARS_PER_TOKEN, countTokens } from '../budget/tokens';
import { dependencyApis } from '../jobs/dependencies';
import type { JobSources, Needs } from '../jobs/job';
import { overview, wantsOverview } from '../jobs/overview';
import { likeTheOthers } from '../jobs/siblings';
import { everyUse } from '../jobs/uses';
import { isAboutPackaging, isPackaging } from '../rank/roles';
import { Excerpt } from './excerpt';
import { drawMap } from './map';
import { forPlainView } from './plain';
import { addImports, addRanked, addTests } from './ranked';
import { Shelf } from './shelf';
import { type OpenSpot, showSpots } from './spots';
import { grantWishes, type Wish } from './wanted';

/** The part of a prompt that shows the project. */
export interface CodeView {
  text: string;
  map: string;
  /** The files whose names it gives away. */
  named: string[];
  files: ShownFile[];
  ranked: string[];
}

export type ViewSources = Omit<JobSources, 'paths'>;

/** A new kind of job is one more of these. */
const JOBS = [everyUse, likeTheOthers, overview];

const HEADING = '## Code';
const NUMBERED = 'Each line begins with its number. Cite code as path:line.';
const EMPTY_PROJECT = 'The project folder is empty: it has no files yet.';
const RANKED_PATHS = 40;
const MOST_WISHES = 100;
/** Of the room. Spots get less when the job may be about something else. */
const SHARES = { map: 0.045, spots: 0.9, doubtfulSpots: 0.45, dependencies: 0.25, tests: 0.2 };
const MAP_TOKENS = { usual: 700, overview: 2500 };
const NOTE_TOKENS = 200;
/** A project this small is shown whole: leaving a file out would risk a request to save next to nothing. */
const SMALL_PROJECT_TOKENS = 8000;
/** The usual size of the code. What was asked for counts, so ranked code gives way to it. */
const USUAL_TOKENS = 15_800;
/** What ranked code may always add, even to a job that has all that it is about. */
const EXTRA_TOKENS = 3000;

/** Shows what was asked for, what the job is about, what ranks best and a map of the rest, within `tokens`. */
export async function viewCode(given: ViewSources, tokens: number): Promise<CodeView> {
  const { index, query, ranking } = given;
  const ranked = ranking.files.slice(0, RANKED_PATHS).map(({ path }) => path);
  const sources = { ...given, paths: index.paths.filter((path) => !isExcluded(query.excluded, path)) };
  const shelf = new Shelf(sources.host, query);
  const { wishes, refusals } = await openWanted(query, shelf);
  const notes = index.paths.length === 0 && wishes.length === 0 ? [EMPTY_PROJECT, ...refusals] : refusals;
  const heading = query.job.isLookingOnly ? `${HEADING}\n${NUMBERED}` : HEADING;
  const needs: Needs[] = [
    { spots: query.job.spots, areAll: query.job.isCovered },
    ...JOBS.flatMap((job) => job(sources) ?? []),
  ];
  const room =
    tokens -
    countTokens([heading, ...notes].join('\n')) -
    4 -
    (needs.some(({ note }) => note) ? NOTE_TOKENS : 0);
  if (room < 0) return { text: '', map: '', named: [], files: [], ranked };

  const start = room - Math.min(MAP_TOKENS.usual, Math.ceil(room * SHARES.map));
  let left = start - grantWishes(wishes, ranking, start);
  for (const { spots, areAll, note } of needs) {
    const share = areAll ? SHARES.spots : SHARES.doubtfulSpots;
    const { used, leftOut } = showSpots(await openSpots(spots, shelf), Math.floor(left * share));
    left -= used;
    if (note) notes.push(note(leftOut));
  }
  if (!query.job.isLookingOnly)
    left -= addAllImports([...shelf.excerpts.values()], Math.min(left / 4, EXTRA_TOKENS));
  const apis = await dependencyApis(sources, Math.floor(left * SHARES.dependencies));
  left -= countTokens(apis);
  const isCovered = needs.some(({ areAll }) => areAll);
  // The files are opened in the order of their rank, which is the order that the prompt shows.
  const [best] = ranking.files;
  if (best) await shelf.open(best.path, best.why);
  if (!isCovered) left -= await addTests(sources, shelf, Math.floor(left * SHARES.tests));
  const hasSpots = isCovered || needs.some(({ spots }) => spots.length > 0);
  const usual = Math.max(EXTRA_TOKENS, isCovered ? 0 : USUAL_TOKENS - (start - left));
  left -= await addRanked(sources, shelf, { usual, most: hasSpots ? Math.min(left, usual) : left });
  await addSmallProject(sources, shelf, left);

  const filled = [...shelf.excerpts.values()].filter((excerpt) => !excerpt.isEmpty);
  const shown = (query.isPlain ? forPlainView(filled, query) : filled).map((each) =>
    each.render(query.isPlain),
  );
  const used = shown.reduce((sum, { file }) => sum + file.tokens + 1, countTokens(apis));
  const mapTokens = Math.min(wantsOverview(query.goal) ? MAP_TOKENS.overview : MAP_TOKENS.usual, room - used);
  const texts = [...notes, ...shown.map(({ text }) => text)];
  const isBare = query.isPlain && !query.job.isLookingOnly;
  const code = isBare || texts.length === 0 ? texts.join('\n\n') : [heading, ...texts].join('\n');
  return {
    text: [code, apis].filter(Boolean).join('\n\n'),
    ...(await drawMap({ ...sources, excerpts: shelf.excerpts }, mapTokens)),
    files: shown.map(({ file }) => file),
    ranked,
  };
}

async function openWanted(query: ContextQuery, shelf: Shelf) {
  const wishes: Wish[] = [];
  const refusals = new Set<string>();
  for (const { path, lines, why } of query.wanted.slice(0, MOST_WISHES)) {
    const opened = await shelf.open(path, why);
    if (opened instanceof Excerpt) wishes.push({ excerpt: opened, lines });
    else if (!opened.unnamed)
      refusals.add(`${printable(path)} is not shown: ${opened.problem}`.slice(0, 300));
  }
  return { wishes, refusals: [...refusals].slice(0, 5) };
}

async function openSpots(spots: Spot[], shelf: Shelf): Promise<OpenSpot[]> {
  const opened: OpenSpot[] = [];
  for (const spot of spots) {
    const excerpt = await shelf.open(spot.path, spot.why);
    if (excerpt instanceof Excerpt) opened.push({ ...spot, excerpt });
  }
  return opened;
}

const addAllImports = (excerpts: Excerpt[], tokens: number) =>
  excerpts.reduce((used, excerpt) => used + addImports(excerpt, tokens - used), 0);

async function addSmallProject(
  { index, paths, query, ranking }: JobSources,
  shelf: Shelf,
  tokens: number,
): Promise<void> {
  const useful: string[] = [];
  let bytes = 0;
  for (const path of paths) {
    const { content, size = 0 } = index.records.get(path) ?? {};
    if (!content || content.role === 'aside') continue;
    bytes += size;
    if (bytes > SMALL_PROJECT_TOKENS * CHARS_PER_TOKEN) return;
    if (!ranking.scope.isTwin(path) && (!isPackaging(path) || isAboutPackaging(query.goal)))
      useful.push(path);
  }
  let left = tokens;
  for (const path of useful.slice(0, MOST_WISHES)) {
    const opened = await shelf.open(path, 'part of a small project');
    if (opened instanceof Excerpt) left -= opened.add(opened.all, left) ?? 0;
  }
}
