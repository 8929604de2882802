import { type Hunk, hunksBetween, splitLines } from '../../edits/lines';

export const hunksOf = (base: string, proposal: string) =>
  hunksBetween(splitLines(base), splitLines(proposal));

/** The hunk at this line of the proposal, counted from 0, or else the nearest. */
export function hunkNear(hunks: Hunk[], line: number): Hunk | undefined {
  const distance = ({ newFrom, newTo }: Hunk) =>
    Math.max(newFrom - line, line - Math.max(newFrom, newTo - 1), 0);
  return hunks.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** The first hunk from this line on, or else the first of all. */
export const hunkAfter = (hunks: Hunk[], line: number): Hunk | undefined =>
  hunks.find(({ newFrom }) => newFrom >= line) ?? hunks[0];

function replaceLines(text: string, from: number, to: number, lines: string[]): string {
  const own = splitLines(text);
  return [own.slice(0, from), lines, own.slice(to)].flat().join('');
}

/** The base with the hunk in it, so that it no longer shows as a difference. */
export const baseWith = (base: string, proposal: string, { from, to, newFrom, newTo }: Hunk) =>
  replaceLines(base, from, to, splitLines(proposal).slice(newFrom, newTo));

export const proposalWithout = (base: string, proposal: string, { from, to, newFrom, newTo }: Hunk) =>
  replaceLines(proposal, newFrom, newTo, splitLines(base).slice(from, to));
