import type { LineRange } from '../../domain/actions';
import type { ContextQuery } from '../../domain/context';
import { isExcluded } from '../../domain/exclusions';
import { groupBy } from '../../domain/groups';
import { readableText } from '../../domain/notebook';
import { type Outline, outlineOf } from '../index/outline';
import type { Content, ProjectIndex } from '../index/project-index';
import { countTerms } from '../index/terms';
import { CloseReading } from './close-reading';
import { findHints, type Hint, pointersIn } from './hints';
import { linkImports, raiseTested } from './imports';
import { Occurrences, relative, scorePaths } from './lexical';
import { Names } from './names';
import { type Piece, weighPieces } from './pieces';
import { type QueryTerms, queryTerms } from './query-terms';
import { byScore, chances, gain, LEADERS, type RankedFile } from './ranked-file';
import { addRelatives } from './relatives';
import { roleOdds } from './roles';
import { type Scope, scopeOf } from './scope';
import { type Signals, WEIGHTS, type Weights, weigh } from './weights';

export interface Ranking {
  /** The best first. A file that nothing speaks for is not here. */
  files: RankedFile[];
  scope: Scope;
  /** A file's text as it was ranked: unmasked, and so not for showing. */
  textOf(path: string): string;
  piecesOf(path: string, text: string): Piece[];
}

/** So many files are read and judged chunk by chunk. */
const CANDIDATES = 80;
const CANDIDATE_BYTES = 8_000_000;
const FOLLOWED_CHUNKS = 3;

/** Ranks every file by what the index holds, then the best of them by their chunks and their imports. */
export function rankFiles(index: ProjectIndex, query: ContextQuery, weights: Weights = WEIGHTS): Ranking {
  const unsaved = new Map(query.editor?.unsaved.map(({ path, text }) => [path, readableText(path, text)]));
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
  const hints = groupBy(findHints(index, query, weights), ({ path }) => path);
  const scope = scopeOf(query.goal, paths);
  const ran = new Map(query.ran.map(({ path, lines }) => [path, lines]));
  const pointers = pointersIn(index, query);
  // The fewer files an example ran, the more that says of each.
  const fileRan = Math.log(1 + contents.filter(({ role }) => role === 'source').length / ran.size);
  for (const path of ran.keys()) pointers.set(path, { ...pointers.get(path), fileRan });
  const { files, values } = rankByIndex({ paths, contents, terms, hints, pointers, scope, query, weights });

  const candidates = pickCandidates(index, files, weights);
  const outlineAt = ({ path }: RankedFile) => outlineOf(textOf(path));
  const outlines = candidates.map(outlineAt);
  const reading = new CloseReading(outlines, terms, values, weights);
  const names = new Names(outlines, terms.spelled);
  const closely = reading.fileSignals();
  for (const [at, file] of candidates.entries())
    gain(file, { ...closely[at], ...names.ofFile(outlineAt(file)) }, weights);
  followCalls(candidates.sort(byScore), outlineAt, reading, names);
  linkImports(index, candidates.sort(byScore), weights);
  const eligible = new Set(paths);
  const linked = raiseTested(index, candidates.sort(byScore), eligible);

  const weighed = new Map<string, { text: string; pieces: Piece[] }>();
  const piecesOf = (path: string, text: string) => {
    const known = weighed.get(path);
    if (known?.text === text) return known.pieces;
    const outline = outlineOf(text);
    const pointed = hints.get(path)?.flatMap(({ lines }) => (lines ? [lines] : [])) ?? [];
    const run = ran.get(path)?.map((line): LineRange => [line, line]) ?? [];
    const [read, named] = [reading.chunkSignals(outline), names.ofChunks(outline)];
    const ofChunks = outline.chunks.map(({ from, to }, at): Signals => {
      const isIn = ([first, last]: LineRange) => first <= to && last > from;
      return {
        ...read[at],
        ...named[at],
        pointedAt: Number(pointed.some(isIn)),
        ran: Number(run.some(isIn)),
      };
    });
    const pieces = weighPieces(outline, ofChunks, weights);
    weighed.set(path, { text, pieces });
    return pieces;
  };
  const related = addRelatives(index, linked.sort(byScore), {
    eligible,
    query,
    isAddition: terms.isAddition,
    matches: files,
  });
  return { files: related.sort(byScore), scope, textOf, piecesOf };
}

/** The weight of a file's size only offsets what close reading finds in a long one, so it has no say before that. */
function pickCandidates(index: ProjectIndex, files: RankedFile[], weights: Weights): RankedFile[] {
  let bytes = 0;
  return files
    .map((file) => ({ file, promise: file.score - weights.size * (file.signals?.size ?? 0) }))
    .sort((a, b) => b.promise - a.promise)
    .map(({ file }) => file)
    .filter(({ path, pointedAt, signals }, at) => {
      if (at >= CANDIDATES && !pointedAt && !signals?.fileRan) return false;
      bytes += index.records.get(path)?.size ?? 0;
      return bytes <= CANDIDATE_BYTES;
    });
}

function followCalls(
  files: RankedFile[],
  outlineAt: (file: RankedFile) => Outline,
  reading: CloseReading,
  names: Names,
) {
  const leaders = files.slice(0, LEADERS);
  const ofFiles = chances(leaders.map(({ score }) => score / 2));
  for (const [order, file] of leaders.entries()) {
    const outline = outlineAt(file);
    const best = [...relative(reading.chunkScores(outline)).entries()].sort((a, b) => b[1] - a[1]);
    for (const [at, score] of best.slice(0, FOLLOWED_CHUNKS))
      names.follow(outline, at, score * (ofFiles[order] ?? 0));
  }
}

interface Known {
  paths: string[];
  contents: Content[];
  terms: QueryTerms;
  hints: Map<string, Hint[]>;
  pointers: Map<string, Signals>;
  scope: Scope;
  query: ContextQuery;
  weights: Weights;
}

function rankByIndex({ paths, contents, terms, hints, pointers, scope, query, weights }: Known) {
  const found = new Occurrences(contents, [terms.words, terms.title, terms.declared]);
  const byPath = scorePaths(paths, terms);
  const text = relative(found.scores(terms.words));
  const titleText = relative(found.scores(terms.title));
  // The same, whatever a file's length.
  const [covers, coversTitle] = [
    relative(found.scores(terms.words, 0)),
    relative(found.scores(terms.title, 0)),
  ];
  const declares = relative(found.scores(terms.declared, 0.3));
  const inPath = relative(byPath.map(({ path }) => path));
  const fileName = relative(byPath.map(({ fileName }) => fileName));
  const folder = relative(byPath.map(({ folder }) => folder));
  const oddsOfRole = roleOdds(query.goal, query.job.isLookingOnly);
  // No text describes what is still to be written, so where it belongs says more.
  const place = terms.isAddition ? 1 + weights.placeOfAddition : 1;
  const files = paths.flatMap((path, at): RankedFile[] => {
    const hinted = strongestOfEachKind(hints.get(path));
    const hint = hinted.reduce((sum, { strength }, order) => sum + strength / (order + 1), 0);
    const { role = 'aside', length = 0 } = contents[at] ?? {};
    if (!text[at] && !inPath[at] && !declares[at] && !hint && !pointers.has(path)) return [];
    const signals: Signals = {
      text: text[at],
      titleText: titleText[at],
      covers: covers[at],
      coversTitle: coversTitle[at],
      declares: declares[at],
      path: place * (inPath[at] ?? 0),
      folder: place * (folder[at] ?? 0),
      fileName: place * (fileName[at] ?? 0),
      size: Math.log((length + 100) / 1000),
      ...pointers.get(path),
    };
    // What is pointed at is wanted whatever kind of file it is.
    const odds = weights.role * oddsOfRole(path, role);
    const lift = hint + Math.min(-odds, hint);
    const score = weigh(signals, weights) + odds + lift + scope.oddsOf(path);
    const why = hinted[0]?.why ?? (signals.fileRan ? 'run by the example' : 'matches the task');
    return [{ path, score, signals, lift, why, pointedAt: hint >= 3 }];
  });
  return {
    files: files.sort(byScore),
    values: { words: found.valuesOf(terms.words), title: found.valuesOf(terms.title) },
  };
}

function strongestOfEachKind(hints: Hint[] | undefined): Hint[] {
  if (!hints) return [];
  const kinds = new Set<string>();
  return hints
    .toSorted((a, b) => b.strength - a.strength)
    .filter(({ why }) => !kinds.has(why) && kinds.add(why));
}
