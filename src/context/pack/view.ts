import type { ContextQuery, ShownFile } from '../../domain/context';
import { isExcluded } from '../../domain/exclusions';
import { CHARS_PER_TOKEN, countTokens } from '../budget/tokens';
import { type Host, type Source, withheldSource } from '../host';
import type { ProjectIndex } from '../index/project-index';
import type { Ranking } from '../rank/rank';
import { Excerpt, printable } from './excerpt';
import { drawMap } from './map';
import { makeOffers, shortlist } from './offers';
import { grantWishes, type Wish } from './wanted';

/** The part of a prompt that shows the project. */
export interface CodeView {
  text: string;
  map: string;
  files: ShownFile[];
  ranked: string[];
}

export interface ViewSources {
  index: ProjectIndex;
  host: Host;
  query: ContextQuery;
  ranking: Ranking;
}

const HEADING = '## Code';
const EMPTY_PROJECT = 'The project folder is empty: it has no files yet.';
const RANKED_PATHS = 40;
const MOST_WISHES = 100;
const MAP_SHARE = 0.045;
const MOST_MAP_TOKENS = 1200;
/** A project this small is shown whole: leaving a file out would risk a request to save next to nothing. */
const SMALL_PROJECT_TOKENS = 8000;
/** Packing ends after so many pieces in a row did not fit. */
const MOST_MISSES = 8;

/** Fills `tokens` with what was asked for, then with what ranks best, then with a map of the rest. */
export async function viewCode(sources: ViewSources, tokens: number): Promise<CodeView> {
  const { index, query, ranking } = sources;
  const ranked = ranking.files.slice(0, RANKED_PATHS).map(({ path }) => path);
  const paths = index.paths.filter((path) => !isExcluded(query.excluded, path));
  const shelf = new Shelf(sources.host, query.excluded);
  const { wishes, refusals } = await openWanted(query, shelf);
  const notes = index.paths.length === 0 && wishes.length === 0 ? [EMPTY_PROJECT, ...refusals] : refusals;
  const opening = [HEADING, ...notes].join('\n');
  const room = tokens - countTokens(opening) - 4;
  if (room < 0) return { text: '', map: '', files: [], ranked };

  let left = Math.floor(room * (1 - MAP_SHARE));
  left -= grantWishes(wishes, ranking, left);
  left -= await addRanked(ranking, shelf, left);
  await addSmallProject(index, paths, shelf, left);

  const shown = [...shelf.excerpts.values()]
    .filter((excerpt) => !excerpt.isEmpty)
    .map((excerpt) => excerpt.render());
  const used = shown.reduce((sum, { file }) => sum + file.tokens + 1, 0);
  const mapTokens = Math.min(MOST_MAP_TOKENS, room - used);
  return {
    text: shown.length + notes.length > 0 ? [opening, ...shown.map(({ text }) => text)].join('\n') : '',
    map: await drawMap({ ...sources, paths, excerpts: shelf.excerpts }, mapTokens),
    files: shown.map(({ file }) => file),
    ranked,
  };
}

/** The files that have been read for this prompt, in the order in which it shows them. */
class Shelf {
  readonly excerpts = new Map<string, Excerpt>();

  constructor(
    private readonly host: Host,
    private readonly excluded: string[],
  ) {}

  async open(path: string, why: string): Promise<Excerpt | Extract<Source, { problem: string }>> {
    const known = this.excerpts.get(path);
    if (known) return known;
    const source = await this.host.readSource(path);
    if (isExcluded(this.excluded, source.path)) return withheldSource(path);
    if ('problem' in source) return source;
    const excerpt = this.excerpts.get(source.path) ?? new Excerpt(source.path, source.text, why);
    this.excerpts.set(source.path, excerpt);
    return excerpt;
  }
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

async function addRanked(ranking: Ranking, shelf: Shelf, tokens: number): Promise<number> {
  const chosen = shortlist(makeOffers(ranking, ranking.textOf), tokens);
  for (const file of ranking.files) if (chosen.has(file)) await shelf.open(file.path, file.why);
  let left = tokens;
  let misses = 0;
  for (const offer of makeOffers(ranking, (path) => shelf.excerpts.get(path)?.text)) {
    const cost = shelf.excerpts.get(offer.file.path)?.addJoined(offer, left);
    left -= cost ?? 0;
    misses = cost === undefined ? misses + 1 : 0;
    if (misses > MOST_MISSES) break;
  }
  return tokens - left;
}

async function addSmallProject(
  index: ProjectIndex,
  paths: string[],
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
    useful.push(path);
  }
  let left = tokens;
  for (const path of useful.slice(0, MOST_WISHES)) {
    const opened = await shelf.open(path, 'part of a small project');
    if (opened instanceof Excerpt) left -= opened.add(opened.all, left) ?? 0;
  }
}
