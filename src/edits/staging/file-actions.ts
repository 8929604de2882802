import { posix } from 'node:path';
import type { LineRange } from '../../domain/actions';
import { FreeCodeError } from '../../domain/errors';
import { spliceLf, splitLines, toLf, withLineEnds } from '../lines';
import { applyEdit } from '../match';
import { findElision } from '../matching/elision';
import { unescapeOnce } from '../matching/readings';
import { newSyntaxFault } from '../syntax/faults';
import { type Draft, type DraftFile, Refusal, requireText } from './draft';
import { requireValidNotebook, type View, viewOf } from './notebooks';
import { noteReferencesToFile } from './references';
import { looksEscapedTwice, parsableReading, withoutFence } from './wrapping';

const EXCERPT = { linesAround: 2, maxLines: 50, maxLineChars: 300 };
/** A shorter ending, such as a closing brace, may well be meant twice. */
const MIN_REPEATED_CHARS = 20;

export async function editFile(
  draft: Draft,
  action: { file: string; old: string; new: string },
): Promise<void> {
  if (action.old === '' && (await draft.open(action.file)).after === null) {
    return createFile(draft, { file: action.file, content: action.new });
  }
  const file = await draft.openExisting(action.file);
  requireText(file);
  const { path } = file;
  const { redactor } = draft.services;
  const [old, replacement] = [
    await redactor.restore(action.old, path),
    await redactor.restore(action.new, path),
  ];
  const { view, result, code, apply } = attempt(file, old, replacement);
  if (result.outcome === 'applied') {
    const textWith = (each: string) => {
      const other = apply(each);
      return other.outcome === 'applied' ? view.store(other.text) : undefined;
    };
    const mended = await parsableReading(code, { path, before: file.after }, textWith);
    const after = mended?.text ?? view.store(result.text);
    requireValidNotebook(path, file.after, after);
    if (mended) draft.notes.push(`${path}: the new text ${mended.mend}.`);
    return draft.put({ ...file, after });
  }
  if (result.outcome === 'already-applied')
    return void draft.notes.push(`${path}: an edit was already applied.`);
  const { why, near } = result;
  // The whole text is masked, since a secret is recognised by what surrounds it.
  const real = near && why !== 'elided' ? excerpt(await redactor.mask(view.text, path), near) : '';
  throw new Refusal({ path, why, detail: result.detail + real, ...(near && { near }) });
}

/** An edit that is in none of a notebook's cells may quote its JSON. */
function attempt({ path, after }: { path: string; after: string }, old: string, replacement: string) {
  const [quoted = '', code = ''] = [old, replacement].map((text) => withoutFence(text, path, after));
  const on = (view: View) => {
    const apply = (text: string) => applyEdit(view.text, quoted, text, path);
    return { view, result: apply(code), code, apply };
  };
  const first = on(viewOf(path, after));
  if (first.view.text === after || first.result.outcome !== 'refused' || first.result.why !== 'not-found')
    return first;
  const inJson = on({ text: after, store: (text) => text });
  return inJson.result.outcome === 'applied' ? inJson : first;
}

function excerpt(text: string, [first, last]: LineRange): string {
  const from = Math.max(0, first - 1 - EXCERPT.linesAround);
  const to = Math.min(last + EXCERPT.linesAround, from + EXCERPT.maxLines);
  const lines = splitLines(toLf(text))
    .slice(from, to)
    .map((line) => (line.length > EXCERPT.maxLineChars ? `${line.slice(0, EXCERPT.maxLineChars)}…\n` : line));
  return ` The nearest real text, lines ${from + 1}-${from + lines.length}:\n${lines.join('').trimEnd()}`;
}

export async function createFile(
  draft: Draft,
  action: { file: string; content: string; append?: boolean },
): Promise<void> {
  if (/[\\/]$/.test(action.file))
    throw new FreeCodeError('usage', `${action.file} names a folder. Create a file in it.`);
  const file = await draft.open(action.file);
  requireText(file);
  const { path } = file;
  const existing = (action.append ? file.after : (file.after ?? file.before)) ?? '';
  const sent = await draft.services.redactor.restore(action.content, path);
  const content = withoutFence(sent, path, action.append ? existing : (/^\s*`+/.exec(existing)?.[0] ?? ''));
  if (content !== sent) draft.notes.push(`${path}: the fence around the content is left out.`);
  const isJson = !action.append && /^\s*\{/.test(content);
  const view = isJson ? { text: existing, store: (text: string) => text } : viewOf(path, existing);
  const textWith = (code: string) => {
    if (!view.text) return view.store(code);
    return view.store(action.append ? appended(view.text, code) : rewritten(path, view.text, code));
  };
  const mended = await parsableReading(content, { path, before: existing || null }, textWith);
  if (mended) draft.notes.push(`${path}: the content ${mended.mend}.`);
  else if (looksEscapedTwice(content) && !looksEscapedTwice(existing)) {
    const detail = 'The content is one line with \\n in it. Send it with real line breaks.';
    if (await newSyntaxFault(path, existing || null, textWith(unescapeOnce(content))))
      throw new Refusal({ path, why: 'refused', detail });
    draft.notes.push(`${path}: the content was escaped twice, and is read once.`);
    return write(draft, file, textWith(unescapeOnce(content.trimEnd())), action.append);
  }
  return write(draft, file, mended?.text ?? textWith(content), action.append);
}

async function write(draft: Draft, file: DraftFile, after: string, append?: boolean): Promise<void> {
  const existing = file.after ?? file.before;
  requireValidNotebook(file.path, existing, after);
  if (after && after === file.after) draft.notes.push(`${file.path} already has this content.`);
  else await draft.put({ ...file, after, overwritten: file.overwritten || (Boolean(existing) && !append) });
}

function rewritten(path: string, existing: string, content: string): string {
  const placeholder = findElision(existing, content, path);
  if (placeholder) throw new Refusal({ path, why: 'elided', detail: placeholder });
  return withLineEnds(existing, content.replace(/^\uFEFF/, ''));
}

function appended(existing: string, content: string): string {
  const [text, addition] = [toLf(existing), toLf(content)];
  if (addition.trim().length >= MIN_REPEATED_CHARS && text.trimEnd().endsWith(addition.trim()))
    return existing;
  const separator = text.endsWith('\n') || /^(\n|$)/.test(addition) ? '' : '\n';
  return spliceLf(existing, text.length, text.length, separator + addition);
}

export async function deleteFile(draft: Draft, path: string): Promise<void> {
  await refuseLink(draft, path);
  await draft.put(removed(await draft.openExisting(path)));
}

export async function moveFile(draft: Draft, action: { file: string; to: string }): Promise<void> {
  await refuseLink(draft, action.file);
  const source = await draft.openExisting(action.file);
  const intoFolder =
    /[\\/]$/.test(action.to) || (await draft.services.workspace.stat(action.to))?.kind === 'folder';
  const target = await draft.open(intoFolder ? `${action.to}/${posix.basename(source.path)}` : action.to);
  if (target.path === source.path) {
    throw new FreeCodeError('usage', `Both names mean ${source.path}. To change only the case, run git mv.`);
  }
  if (target.after !== null) throw new FreeCodeError('conflict', `${target.path} already exists.`);
  if (target.before !== null && Boolean(source.binary) !== Boolean(target.binary)) {
    throw new FreeCodeError(
      'not-text',
      `A text file and a binary file cannot take each other's place at ${target.path}.`,
    );
  }
  const origin = source.movedFrom ?? (source.before === null ? undefined : source.path);
  await draft.put(removed(source), {
    ...target,
    after: source.after,
    overwritten: source.overwritten,
    movedFrom: origin === target.path ? undefined : origin,
    ...(source.binary && {
      binary: { beforeHash: target.binary?.beforeHash ?? null, after: source.binary.after },
    }),
  });
  noteReferencesToFile(draft, source.path, target.path);
}

function removed({ movedFrom, binary, ...file }: DraftFile): DraftFile {
  return { ...file, after: null, ...(binary && { binary: { ...binary, after: null } }) };
}

/** A path stands for the link's target, which is not what the model meant to remove. */
async function refuseLink(draft: Draft, given: string): Promise<void> {
  const { link, path } = await draft.services.workspace.locate(given);
  if (link) throw new FreeCodeError('usage', `${given} is a symbolic link to ${path}. Use a command for it.`);
}
