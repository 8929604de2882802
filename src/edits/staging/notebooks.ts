import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { FreeCodeError } from '../../domain/errors';
import { type Cell, cellsOf, cellsOfScript, isNotebook, scriptOf } from '../../domain/notebook';
import { hashOf } from '../../platform/hash';
import { splitLines, withLineEnds } from '../lines';
import { mergeText } from '../merge';
import { storedCellsOf } from './cell-pairs';

const EMPTY = `${JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
/** Cells have ids from this minor version of the format on. */
const MINOR_WITH_IDS = 5;

/** A file as actions see it, and the way back. */
export interface View {
  text: string;
  store(text: string): string;
}

/** A notebook is edited as the script of its cells, so that no edit can break its JSON. */
export function viewOf(path: string, stored: string): View {
  const json = stored.trim() === '' ? EMPTY : stored;
  const cells = isNotebook(path) ? cellsOf(json) : undefined;
  if (!cells) return { text: stored, store: (text) => text };
  const script = scriptOf(cells);
  return {
    text: script,
    store: (text) =>
      text === script && json === stored ? stored : withCells(json, cells, cellsOfScript(text, cells)),
  };
}

/** The saved notebook with these cells, which have no numbers. A cell that it lacks is taken whole from `other`, if it is there. */
export function withEditorCells(saved: string, cells: Cell[], other?: string): string {
  const before = cellsOf(saved);
  const inPlace = cells.map((cell, index) => ({ ...cell, number: index + 1 }));
  return withCells(before ? saved : EMPTY, before ?? [], inPlace, other);
}

/** Like `mergeText`. Where the JSON does not merge, as after the editor has rewritten it, the cells may. */
export function mergeNotebook(
  base: string,
  current: string,
  target: string,
  mergeCells = mergeText,
): string | undefined {
  const merged = mergeText(base, current, target);
  if (merged === target || (merged !== undefined && cellsOf(merged))) return merged;
  const [from, now, to] = [base, current, target].map((json) =>
    cellsOf(json)
      ?.map(({ kind, source }) => `\0${kind}\n${source}\n`)
      .join(''),
  );
  if (from === undefined || now === undefined || to === undefined) return merged;
  if (from === to) return undefined;
  const cells = mergeCells(from, now, to)
    ?.split('\0')
    .slice(1)
    .map((text) => {
      const [kind = '', ...lines] = text.slice(0, -1).split('\n');
      return { kind, source: lines.join('\n') };
    });
  return cells && withEditorCells(current, cells, target);
}

/** For a change that was made to a notebook's JSON itself. */
export function requireValidNotebook(path: string, before: string | null, after: string): void {
  if (isNotebook(path) && !cellsOf(after) && (!before || cellsOf(before)))
    throw new FreeCodeError('usage', `${path} would be no valid notebook. Edit the text of its cells.`);
}

/** Only the cells that changed are written anew, so every other byte stays, as `1.0` in an output must. */
function withCells(json: string, before: Cell[], after: Cell[], other = EMPTY): string {
  const { spans, list } = layoutOf(json);
  const notebook = JSON.parse(json.replace(/^\uFEFF/, ''));
  const step = /\n([ \t]+)"/.exec(json)?.[1] ?? '';
  const gap = (depth: number) => (step ? `\n${step.repeat(depth)}` : '');
  const print = (value: unknown, depth: number) =>
    JSON.stringify(value, null, step).replaceAll('\n', gap(depth));
  const stored = storedCellsOf(before, after);
  const spare = spareCells(
    other,
    [...stored.values()].map(({ number = 0 }) => notebook.cells[number - 1].id),
  );
  const texts = after.map((cell, index) => {
    const own = stored.get(cell);
    const span = spans[(own?.number ?? 0) - 1];
    if (!own || !span) {
      const id =
        notebook.nbformat_minor >= MINOR_WITH_IDS
          ? hashOf(`${index}${cell.source}${json}`).slice(0, 8)
          : undefined;
      return spare(cell) ?? print(newCell(cell, id), 2);
    }
    const [from, to] = span.whole;
    if (own.source === cell.source) return json.slice(from, to);
    return (
      json.slice(from, span.source[0]) + print(splitLines(cell.source), 3) + json.slice(span.source[1], to)
    );
  });
  const cells = texts.length > 0 ? `[${gap(2)}${texts.join(`,${gap(2)}`)}${gap(1)}]` : '[]';
  return withLineEnds(json, json.slice(0, list[0]) + cells + json.slice(list[1]));
}

/** Gives out, once each, the stored text of the cells of `json` whose ids are not `taken`. */
function spareCells(json: string, taken: unknown[]): (cell: Cell) => string | undefined {
  const texts = layoutOf(json).spans.map(({ whole }) => json.slice(...whole));
  const unused = new Set(cellsOf(json));
  return ({ kind, source }) => {
    for (const cell of unused) {
      const text = texts[(cell.number ?? 0) - 1] ?? '{}';
      if (cell.kind !== kind || cell.source !== source) continue;
      const { id } = JSON.parse(text);
      if ((id === undefined || !taken.includes(id)) && unused.delete(cell)) return text;
    }
    return undefined;
  };
}

function newCell({ kind, source }: Cell, id: string | undefined) {
  if (!/^(code|markdown|raw)$/.test(kind))
    throw new FreeCodeError('usage', `A cell is code, markdown or raw, not ${kind}.`);
  const isCode = kind === 'code';
  return {
    cell_type: kind,
    execution_count: isCode ? null : undefined,
    id,
    metadata: {},
    outputs: isCode ? [] : undefined,
    source: splitLines(source),
  };
}

type Span = [from: number, to: number];

interface Layout {
  list: Span;
  spans: { whole: Span; source: Span }[];
}

function layoutOf(json: string): Layout {
  const childOf = (node: Node | undefined, key: string) => node && findNodeAtLocation(node, [key]);
  const cells = childOf(parseTree(json.replace(/^\uFEFF/, ' ')), 'cells');
  return {
    list: spanOf(cells),
    spans: (cells?.children ?? []).map((cell) => ({
      whole: spanOf(cell),
      source: spanOf(childOf(cell, 'source')),
    })),
  };
}

const spanOf = (node: Node | undefined): Span => (node ? [node.offset, node.offset + node.length] : [0, 0]);
