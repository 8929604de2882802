import type { ContextQuery } from '../../domain/context';
import { isExcluded } from '../../domain/exclusions';
import type { Role } from '../index/file-kinds';
import { outlineOf } from '../index/outline';
import type { Content, ProjectIndex } from '../index/project-index';
import { countTerms } from '../index/terms';
import { CloseReading } from './close-reading';
import { findHints, type Hint } from './hints';
import { linkImports, raiseTested } from './imports';
import { relative, scoreFiles, scorePaths } from './lexical';
import { type Piece, weighPieces } from './pieces';
import { type QueryTerms, queryTerms } from './query-terms';
import { byScore, type RankedFile } from './ranked-file';
import { addRelatives } from './relatives';
import { WEIGHTS, type Weights } from './weights';

export interface Ranking {
  /** The best first. A file that nothing speaks for is not here. */
  files: RankedFile[];
  /** A file's text as it was ranked: unmasked, and so not for showing. */
  textOf(path: string): string;
  piecesOf(path: string, text: string): Piece[];
}

/** So many files are read and judged chunk by chunk. */
const CANDIDATES = 80;
const CANDIDATE_BYTES = 8_000_000;
const ROLE_ODDS: Record<Role, number> = { source: 0, test: -2.5, text: -2, aside: -4 };

/** Ranks every file by what the index holds, then the best of them by their chunks and their imports. */
export function rankFiles(index: ProjectIndex, query: ContextQuery, weights: Weights = WEIGHTS): Ranking {
  const unsaved = new Map(query.editor?.unsaved.map(({ path, text }) => [path, text]));
  const texts = new Map(unsaved);
  const textOf = (path: string) => {
    const text = texts.get(path) ?? (index.contentOf(path) && index.read(path)) ?? '';
    texts.set(path, text);
    return text;
  };
  const paths: string[] = [];
  const contents: Content[] = [];
  for (const path of index.paths) {
    const saved = index.contentOf(path);
    if (!saved || isExcluded(query.excluded, path)) continue;
    paths.push(path);
    contents.push(unsaved.has(path) ? { ...saved, ...countTerms(textOf(path)) } : saved);
  }
  const terms = queryTerms(query, weights);
  const hints = groupByPath(findHints(index, query, weights));
  const { files, wordValues } = rankByIndex(paths, contents, terms, hints, weights);

  const candidates = pickCandidates(index, files);
  const outlines = candidates.map(({ path }) => outlineOf(textOf(path)));
  const reading = new CloseReading(outlines, terms, wordValues, weights);
  const gains = reading.fileScores();
  for (const [at, file] of candidates.entries()) file.score += gains[at] ?? 0;
  linkImports(index, candidates.sort(byScore), weights);
  const eligible = new Set(paths);
  const linked = raiseTested(index, candidates.sort(byScore), eligible);

  const weighed = new Map<string, { text: string; pieces: Piece[] }>();
  const piecesOf = (path: string, text: string) => {
    const known = weighed.get(path);
    if (known?.text === text) return known.pieces;
    const outline = outlineOf(text);
    const pointers = hints.get(path)?.flatMap(({ lines }) => (lines ? [lines] : [])) ?? [];
    const pieces = weighPieces(outline, reading.chunkScores(outline), pointers, weights);
    weighed.set(path, { text, pieces });
    return pieces;
  };
  return {
    files: addRelatives(index, linked.sort(byScore), eligible, terms.isAddition).sort(byScore),
    textOf,
    piecesOf,
  };
}

function pickCandidates(index: ProjectIndex, files: RankedFile[]): RankedFile[] {
  let bytes = 0;
  return files.filter(({ path, pointedAt }, at) => {
    if (at >= CANDIDATES && !pointedAt) return false;
    bytes += index.records.get(path)?.size ?? 0;
    return bytes <= CANDIDATE_BYTES;
  });
}

function rankByIndex(
  paths: string[],
  contents: Content[],
  terms: QueryTerms,
  hints: Map<string, Hint[]>,
  weights: Weights,
) {
  const { scores, values: wordValues } = scoreFiles(contents, terms.words);
  const byPath = scorePaths(paths, terms);
  const text = relative(scores);
  const declares = relative(scoreFiles(contents, terms.declared, 0.3).scores);
  const inPath = relative(byPath.map(({ path }) => path));
  const fileName = relative(byPath.map(({ fileName }) => fileName));
  const folder = relative(byPath.map(({ folder }) => folder));
  const files = paths.flatMap((path, at): RankedFile[] => {
    const hinted = strongestOfEachKind(hints.get(path));
    const hint = hinted.reduce((sum, { strength }, order) => sum + strength / (order + 1), 0);
    const place =
      weights.path * (inPath[at] ?? 0) +
      weights.folder * (folder[at] ?? 0) +
      weights.fileName * (fileName[at] ?? 0);
    const match =
      weights.text * (text[at] ?? 0) +
      weights.declares * (declares[at] ?? 0) +
      // No text describes what is still to be written, so where it belongs says more.
      place * (terms.isAddition ? 1 + weights.placeOfAddition : 1);
    if (match + hint === 0) return [];
    // What is pointed at is wanted whatever kind of file it is.
    const roleOdds = ROLE_ODDS[contents[at]?.role ?? 'aside'];
    const lift = hint + weights.role * Math.min(-roleOdds, hint / 2);
    const score = match + weights.role * roleOdds + lift;
    return [{ path, score, lift, why: hinted[0]?.why ?? 'matches the task', pointedAt: hint >= 3 }];
  });
  return { files: files.sort(byScore), wordValues };
}

function groupByPath(hints: Hint[]): Map<string, Hint[]> {
  const groups = new Map<string, Hint[]>();
  for (const hint of hints) {
    const group = groups.get(hint.path) ?? [];
    groups.set(hint.path, group);
    group.push(hint);
  }
  return groups;
}

function strongestOfEachKind(hints: Hint[] | undefined): Hint[] {
  if (!hints) return [];
  const kinds = new Set<string>();
  return hints
    .toSorted((a, b) => b.strength - a.strength)
    .filter(({ why }) => !kinds.has(why) && kinds.add(why));
}
