import { escapeRegExp } from '../../platform/regexp';
import { LANGUAGES } from './languages/all';
import type { Language, Source } from './languages/language';
import { type ProjectVersion, remember } from './project-version';

const known = new WeakMap<
  ProjectVersion,
  Map<string, { text: string; source: Promise<Source | undefined> }>
>();

export const languageOf = (path: string): Language | undefined =>
  LANGUAGES.find(({ files }) => files.test(path));

export const anyWord = (...words: string[]): RegExp =>
  new RegExp(`(?<![\\w$])(${words.map(escapeRegExp).join('|')})(?![\\w$])`);

/** Undefined for a file that is missing, of another language, or does not parse. */
export async function sourceAt(project: ProjectVersion, path: string): Promise<Source | undefined> {
  const language = languageOf(path);
  const text = language && (await project.text(path));
  if (!language || text === undefined) return undefined;
  const sources = known.get(project) ?? new Map();
  known.set(project, sources);
  if (sources.get(path)?.text !== text) sources.delete(path);
  const read = async () => {
    // Code that is nested deeper than the stack allows is left unread.
    const module = await language.read(text, path).catch((error: unknown) => {
      if (!(error instanceof RangeError)) throw error;
    });
    return module ? { path, text, module } : undefined;
  };
  return remember(sources, path, () => ({ text, source: read() })).source;
}

/** The sources in the language of `near` whose text fits `pattern`, nearest first. */
export async function* sourcesMentioning(
  project: ProjectVersion,
  pattern: RegExp,
  near: string,
): AsyncGenerator<Source> {
  const language = languageOf(near);
  if (!language) return;
  for await (const path of project.mentioning(pattern, language.files, near)) {
    const source = await sourceAt(project, path);
    if (source) yield source;
  }
}
