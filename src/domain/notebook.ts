export interface Cell {
  /** `code`, `markdown` or `raw`. */
  kind: string;
  source: string;
  /** Its place in the stored notebook, counted from 1. A new cell has none. */
  number?: number;
}

interface StoredCell {
  cell_type: string;
  source: string | string[];
}

// No schema: the index's worker would load zod for this alone, and esbuild leaves `zod/mini` uninitialised beside the MCP SDK.
const isStoredCell = (cell: Partial<StoredCell>): cell is StoredCell =>
  [cell.cell_type, ...[cell.source].flat()].every((text) => typeof text === 'string');

/** Models also write `# %% cell`, `# %% cell 3b` and `# %% New cell`, which are cells without a number. */
const MARKER = /^# ?%%(?=\s|$)(?=.*\[([a-z]+)\]|)(?=.* cell (\d+)(?!\S)|)/;

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** Undefined if the text is not a Jupyter notebook. */
export function cellsOf(json: string): Cell[] | undefined {
  try {
    const cells: Partial<StoredCell>[] = JSON.parse(json.replace(/^\uFEFF/, '')).cells;
    if (!cells.every(isStoredCell)) return undefined;
    return cells.map((cell, index) => ({
      kind: cell.cell_type,
      source: [cell.source].flat().join('').replaceAll('\r\n', '\n'),
      number: index + 1,
    }));
  } catch {
    return undefined;
  }
}

function markerOf({ kind, number }: Cell): string {
  return `# %%${kind === 'code' ? '' : ` [${kind}]`}${number ? ` cell ${number}` : ''}`;
}

/** The cells as one script, without outputs. This is what a model reads and edits. */
export function scriptOf(cells: Cell[]): string {
  return cells.map((cell) => `${markerOf(cell)}\n${cell.source}\n`).join('');
}

/** A file's text as a model should see it: a notebook as its cells, and anything else as it is. */
export function readableText(path: string, text: string): string {
  const cells = isNotebook(path) ? cellsOf(text) : undefined;
  return cells ? scriptOf(cells) : text;
}

/** The reverse of `scriptOf`. A line that one of the `stored` cells holds as its own text begins no cell. */
export function cellsOfScript(script: string, stored: Cell[]): Cell[] {
  const ownLines = new Set(stored.flatMap(({ source }) => source.split('\n')));
  const markers = new Set(stored.map(markerOf));
  const parts: { kind: string; number?: number; lines: string[] }[] = [];
  for (const line of script.replace(/\n$/, '').split('\n')) {
    const marker = ownLines.has(line) && !markers.has(line) ? null : MARKER.exec(line);
    if (marker) parts.push({ kind: marker[1] ?? 'code', number: Number(marker[2]) || undefined, lines: [] });
    else if (parts.length > 0) parts.at(-1)?.lines.push(line);
    else if (line.trim()) parts.push({ kind: 'code', lines: [line] });
  }
  return parts.map(({ lines, ...cell }) => ({ ...cell, source: lines.join('\n') }));
}
