import type { Cell } from '../../domain/notebook';

/** The share of their words that two cells must have in common to be versions of one. */
const ALIKE = 0.5;

const wordsOf = ({ source }: Cell) => new Set(source.match(/[\p{L}\p{N}_]+/gu));

function likeness(old: Cell, cell: Cell): number {
  const [had, has] = [wordsOf(old), wordsOf(cell)];
  const shared = [...had].filter((word) => has.has(word)).length;
  const share = shared / (had.size + has.size - shared);
  return share >= ALIKE ? share : 0;
}

/** The stored cell whose outputs and metadata each cell keeps. Models renumber cells, so text counts before numbers. */
export function storedCellsOf(before: Cell[], after: Cell[]): Map<Cell, Cell> {
  const pairs = new Map<Cell, Cell>();
  const unused = new Set(before);
  function pairBy(fit: (old: Cell, cell: Cell) => number | boolean): void {
    const candidates = after
      .filter((cell) => !pairs.has(cell))
      .flatMap((cell) => [...unused].map((old) => ({ old, cell, score: Number(fit(old, cell)) })))
      .filter(({ old, cell, score }) => score > 0 && old.kind === cell.kind);
    for (const { old, cell } of candidates.sort((a, b) => b.score - a.score))
      if (!pairs.has(cell) && unused.delete(old)) pairs.set(cell, old);
  }
  const mayBeRenumbered =
    after.length !== before.length && after.every(({ number }, index) => !number || number === index + 1);
  pairBy((old, cell) => old.source === cell.source && old.number === cell.number);
  pairBy((old, cell) => old.source === cell.source);
  if (mayBeRenumbered) pairBy(likeness);
  pairBy((old, cell) => old.number === cell.number);
  return pairs;
}
