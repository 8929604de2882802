import fs from 'node:fs';
import path from 'node:path';

/** An action of the JSON reply contract. */
export type Edit =
  | { type: 'edit'; file: string; old: string; new: string }
  | { type: 'create'; file: string; content: string; append?: true };

/** A seed may also take out a stretch by its two ends, so that its text need not be quoted. */
export type SeedEdit = Edit | { type: 'cut'; file: string; from: string; upTo: string };

export const edit = (file: string, old: string, now: string): Edit => ({ type: 'edit', file, old, new: now });
export const before = (file: string, anchor: string, text: string) => edit(file, anchor, text + anchor);
export const after = (file: string, anchor: string, text: string) => edit(file, anchor, anchor + text);
export const create = (file: string, content: string): Edit => ({ type: 'create', file, content });
export const append = (file: string, content: string): Edit => ({
  type: 'create',
  file,
  content,
  append: true,
});
export const cut = (file: string, from: string, upTo: string): SeedEdit => ({
  type: 'cut',
  file,
  from,
  upTo,
});

function onlyPlace(text: string, anchor: string, file: string): number {
  const times = text.split(anchor).length - 1;
  if (times !== 1) throw new Error(`${file} holds "${anchor}" ${times} times.`);
  return text.indexOf(anchor);
}

function edited(text: string | undefined, change: SeedEdit): string {
  if (change.type === 'create' && !change.append) return change.content;
  if (text === undefined) throw new Error(`${change.file} does not exist.`);
  if (change.type === 'create') return text + change.content;
  if (change.type === 'edit') {
    const start = onlyPlace(text, change.old, change.file);
    return text.slice(0, start) + change.new + text.slice(start + change.old.length);
  }
  const start = onlyPlace(text, change.from, change.file);
  const end = text.indexOf(change.upTo, start + change.from.length);
  if (end < 0) throw new Error(`${change.file} holds no "${change.upTo}" after "${change.from}".`);
  return text.slice(0, start) + text.slice(end);
}

export function textOf(folder: string, file: string): string | undefined {
  const full = path.join(folder, file);
  return fs.existsSync(full) ? fs.readFileSync(full, 'utf8') : undefined;
}

export function applyEdits(folder: string, changes: SeedEdit[]): void {
  for (const change of changes) {
    const text = edited(textOf(folder, change.file), change);
    fs.mkdirSync(path.dirname(path.join(folder, change.file)), { recursive: true });
    fs.writeFileSync(path.join(folder, change.file), text);
  }
}
