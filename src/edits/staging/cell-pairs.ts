import type { Cell } from '../../domain/notebook';

/** The share of their words that two cells must have in common to be versions of one: anywhere, and between the same neighbours. */
const ALIKE = { anywhere: 0.5, inPlace: 0.2 };

const wordsOf = ({ source }: Cell) => new Set(source.match(/[\p{L}\p{N}_]+/gu));

function likeness(old: Cell, cell: Cell, least: number): number {
  const [had, has] = [wordsOf(old), wordsOf(cell)];
  const shared = [...had].filter((word) => has.has(word)).length;
  const share = shared / (had.size + has.size - shared);
  return share >= least ? share : 0;
}

/** The stored cell whose outputs and metadata each cell keeps. Models renumber cells, so text counts before numbers. */
export function storedCellsOf(before: Cell[], after: Cell[]): Map<Cell, Cell> {
  const pairs = new Map<Cell, Cell>();
  const unused = new Set(before);
  function pairBy(among: (cell: Cell) => Cell[], fit: (old: Cell, cell: Cell) => number | boolean): void {
    const candidates = after
      .filter((cell) => !pairs.has(cell))
      .flatMap((cell) =>
        among(cell)
          .filter((old) => unused.has(old))
          .map((old) => ({ old, cell, score: Number(fit(old, cell)) })),
      )
      .filter(({ old, cell, score }) => score > 0 && old.kind === cell.kind);
    const shift = ({ old, cell }: (typeof candidates)[number]) =>
      Math.abs((old.number ?? 0) - (cell.number ?? 0));
    for (const { old, cell } of candidates.sort((a, b) => b.score - a.score || shift(a) - shift(b)))
      if (!pairs.has(cell) && unused.delete(old)) pairs.set(cell, old);
  }
  /** The unpaired cells that stand with `cell` between the same paired ones. */
  function gapOf(cell: Cell): { olds: Cell[]; cells: Cell[] } {
    const above = after.slice(0, after.indexOf(cell)).findLast((each) => pairs.has(each));
    const runAfter = (cells: Cell[], start: Cell | undefined, isPaired: (each: Cell) => boolean) => {
      const rest = cells.slice(start ? cells.indexOf(start) + 1 : 0);
      const end = rest.findIndex(isPaired);
      return end < 0 ? rest : rest.slice(0, end);
    };
    return {
      olds: runAfter(before, above && pairs.get(above), (each) => !unused.has(each)),
      cells: runAfter(after, above, (each) => pairs.has(each)),
    };
  }
  pairBy(
    () => before,
    (old, cell) => old.source === cell.source,
  );
  if (after.some(({ number }, index) => number && number !== index + 1)) {
    pairBy(
      (cell) => before.filter((old) => old.number === cell.number),
      () => true,
    );
    return pairs;
  }
  pairBy(
    () => before,
    (old, cell) => likeness(old, cell, ALIKE.anywhere),
  );
  pairBy(
    (cell) => gapOf(cell).olds,
    (old, cell) => likeness(old, cell, ALIKE.inPlace),
  );
  // A cell that was rewritten outright is known by its place, unless cells came or went beside it.
  pairBy(
    (cell) => {
      const { olds, cells } = gapOf(cell);
      const numbered = cells.filter(({ number }) => number);
      return olds.length === numbered.length ? olds.filter((_, index) => numbered[index] === cell) : [];
    },
    () => true,
  );
  return pairs;
}
