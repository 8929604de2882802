import type { CodeSymbol } from '../../domain/context';
import { printable } from '../../domain/phrases';
import { countTokens } from '../budget/tokens';
import type { Host } from '../host';
import { symbolsForMap } from '../index/editor-symbols';
import { depthOf, folderOf, nameOf } from '../index/file-kinds';
import type { ProjectIndex } from '../index/project-index';
import type { Ranking } from '../rank/rank';
import type { Excerpt } from './excerpt';

const HEADING = '## Not shown (read what you need; numbers are lines)';
const OUTLINED_FILES = 10;
/** A cold index has to parse these files before the prompt can go. */
const OUTLINED_BYTES = 300_000;
const SYMBOLS_PER_FILE = 4;
const LISTED_FILES = 40;
const TOKENS_PER_PATH = 5;
const DATA_PENALTY = 1.5;
const SIGNATURE_SHARE = 0.55;
const RANKED_SHARE = 0.8;
const NAMES_PER_FOLDER = 30;

interface MapSources {
  index: ProjectIndex;
  host: Host;
  ranking: Ranking;
  /** The files that may be named. */
  paths: string[];
  excerpts: ReadonlyMap<string, Excerpt>;
}

/** What the model can ask for: signatures of the next best files, then paths, then folders. */
export async function drawMap(
  sources: MapSources,
  tokens: number,
): Promise<{ map: string; named: string[] }> {
  const { ranking, excerpts, paths } = sources;
  const lines: string[] = [];
  let used = countTokens(HEADING) + 1;
  const add = (line: string, share: number) => {
    const cost = countTokens(line) + 1;
    if (used + cost > tokens * share) return false;
    used += cost;
    lines.push(line);
    return true;
  };
  const named = new Set([...excerpts.values()].filter((excerpt) => !excerpt.isEmpty).map(({ path }) => path));
  const next = ranking.files.map(({ path }) => path).filter((path) => !excerpts.get(path)?.isWhole);
  let bytes = OUTLINED_BYTES;
  for (const path of next.slice(0, OUTLINED_FILES)) {
    const size = sources.index.records.get(path)?.size ?? 0;
    if (size > bytes) continue;
    bytes -= size;
    const outline = await outlineFile(sources, path);
    if (outline === undefined) continue;
    if (!add(outline, SIGNATURE_SHARE)) break;
    named.add(path);
  }
  const unnamed = () => paths.filter((path) => !named.has(path));
  const roomForAll = unnamed().length < (tokens - used) / TOKENS_PER_PATH;
  if (!roomForAll) {
    for (const [folder, names] of byFolder(next.filter((path) => !named.has(path)).slice(0, LISTED_FILES)))
      if (add(listing(folder, names), RANKED_SHARE)) for (const name of names) named.add(folder + name);
  }
  const folders = byFolder(unnamed()).map(([folder, names]) => ({ folder, names, depth: depthOf(folder) }));
  for (const { folder, names } of folders.sort((a, b) => a.depth - b.depth)) {
    const listed = (roomForAll || folder === '' || names.length === 1) && add(listing(folder, names), 1);
    if (!listed && !add(`${printable(folder || './')} (${names.length} more files)`, 1)) break;
    // One of its files stands for a folder that is only counted.
    for (const name of names.slice(0, listed ? NAMES_PER_FOLDER : 1)) named.add(folder + name);
  }
  return { map: lines.length > 0 ? [HEADING, ...lines].join('\n') : '', named: [...named] };
}

/** The declarations that matter most among those that the prompt does not show. */
async function outlineFile(
  { index, host, ranking, excerpts }: MapSources,
  path: string,
): Promise<string | undefined> {
  const excerpt = excerpts.get(path);
  const hidden = (await symbolsForMap(index, host, path)).filter(
    ({ lines }) => !excerpt?.shows(lines[0] - 1),
  );
  if (hidden.length === 0) return undefined;
  const pieces = ranking.piecesOf(path, ranking.textOf(path));
  const worthOf = ({ lines: [line], kind }: CodeSymbol) => {
    const piece = pieces.find(({ to }) => line <= to);
    return (piece?.relevance ?? 0) - (kind === 'variable' || kind === 'property' ? DATA_PENALTY : 0);
  };
  const signatures = hidden
    .map((symbol) => ({ symbol, worth: worthOf(symbol) }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, SYMBOLS_PER_FILE)
    .sort((a, b) => a.symbol.lines[0] - b.symbol.lines[0])
    .map(({ symbol }) => `  ${symbol.lines.join('-')} ${symbol.signature}`);
  return `${printable(path)}\n${await host.mask(signatures.join('\n'), path)}`;
}

function byFolder(paths: string[]): [string, string[]][] {
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const names = folders.get(folderOf(path)) ?? [];
    folders.set(folderOf(path), names);
    names.push(nameOf(path));
  }
  return [...folders];
}

function listing(folder: string, names: string[]): string {
  if (names.length === 1) return printable(folder + names.join());
  const more = names.length > NAMES_PER_FOLDER ? ` and ${names.length - NAMES_PER_FOLDER} more` : '';
  return `${printable(folder || './')}: ${names.slice(0, NAMES_PER_FOLDER).map(printable).join(', ')}${more}`;
}
