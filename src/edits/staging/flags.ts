import type { ParseError } from 'jsonc-parser';
import type { ChangeFlag } from '../../domain/changes';
import { grammarOf, type SyntaxNode, withSyntaxTree } from '../../platform/syntax';
import { filledLines, lineNumberAt, sharedEnds } from '../lines';
import type { DraftFile } from './draft';

const MAX_PARSED_CHARS = 1_000_000;
const SHRINK = { keptShare: 0.5, lostLines: 10 };

/** `original` is the text that the file had, under this name or the one it moved from. */
export async function flagsFor(
  file: DraftFile,
  original: string | null,
  seenWhole: boolean,
): Promise<ChangeFlag[]> {
  const flags: ChangeFlag[] = [];
  const { path, after } = file;
  if (file.unsaved) {
    const text =
      after === null
        ? 'Has unsaved changes. Undo brings them back.'
        : 'Has unsaved changes, which are kept and saved.';
    flags.push({ kind: 'unsaved', text });
  }
  if (after === null || file.binary) return flags;
  const [had, has] = [filledLines(original ?? '').length, filledLines(after).length];
  if (file.overwritten && had > 0 && !seenWhole) {
    flags.push({ kind: 'unseen-overwrite', text: 'Replaces a file that the model has not seen in full.' });
  }
  if (has < had * SHRINK.keptShare && (had - has >= SHRINK.lostLines || has === 0)) {
    flags.push({ kind: 'sharp-shrink', text: `Shrinks the file from ${had} lines to ${has}.` });
  }
  const line = await newSyntaxError(path, original, after);
  if (line !== undefined)
    flags.push({ kind: 'syntax-error', text: `Adds a syntax error near line ${line}.` });
  return flags;
}

/** Errors are counted, since a grammar may also stumble over code that was fine before. */
async function newSyntaxError(
  path: string,
  before: string | null,
  after: string,
): Promise<number | undefined> {
  if (after === before || Math.max(after.length, before?.length ?? 0) > MAX_PARSED_CHARS) return undefined;
  const errors = await errorLines(path, after);
  if (errors.length === 0 || errors.length <= (await errorLines(path, before ?? '')).length) return undefined;
  const [unchanged] = sharedEnds(after.split('\n'), (before ?? '').split('\n'));
  return errors.find((line) => line > unchanged) ?? errors.at(-1);
}

async function errorLines(path: string, text: string): Promise<number[]> {
  if (/\.jsonc?$/i.test(path)) {
    const { parse } = await import('jsonc-parser');
    const errors: ParseError[] = [];
    const lenient = /\.jsonc$|[jt]sconfig|\.vscode\/|devcontainer/.test(path);
    parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: lenient, allowEmptyContent: true });
    return errors.slice(0, 100).map((error) => lineNumberAt(text, error.offset));
  }
  const grammar = grammarOf(path);
  return grammar ? withSyntaxTree(grammar, text, errorsBelow) : [];
}

function errorsBelow(root: SyntaxNode): number[] {
  const lines: number[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const broken = node.children.filter((child): child is SyntaxNode =>
      Boolean(child?.hasError || child?.isMissing),
    );
    if (node.isError || broken.length === 0) lines.push(node.startPosition.row + 1);
    else pending.push(...broken);
  }
  return lines.sort((a, b) => a - b);
}
