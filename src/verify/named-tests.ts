import { escapeRegExp } from '../platform/regexp';
import type { Trial } from './trial';

/** A name that fits more files than this, such as `tests.py`, means none of them. */
const MOST_FILES = 4;
const MOST_MATCHES = 200;
const NAME = /[\p{L}\d_./\\-]+/gu;
/** What sets a name apart from a word. */
const IS_CODE = /[_.-]|[a-z][A-Z]/;

const dotted = (name: string) => name.replace(/[/\\]/g, '.').replace(/^\.+|\.+$/g, '');

/** The files that a text names by the end of their path, or as a module: `utils.test_text.Wrap` is in `utils/test_text.py`. */
export function filesNamedIn(text: string, paths: string[]): string[] {
  const byEnding = new Map<string, string[]>();
  for (const path of paths)
    for (const whole of new Set([path, path.replace(/\.\w+$/, '')])) {
      const parts = whole.split('/');
      for (const ending of parts.map((_, start) => parts.slice(start).join('.'))) {
        const files = byEnding.get(ending) ?? [];
        if (files.length <= MOST_FILES) byEnding.set(ending, [...files, path]);
      }
    }
  const named = (text.match(NAME) ?? []).flatMap((name) => {
    const parts = dotted(name).split('.', 32);
    const beginnings = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('.'));
    const files = byEnding.get(beginnings.find((each) => IS_CODE.test(each) && byEnding.has(each)) ?? '');
    return files && files.length <= MOST_FILES ? files : [];
  });
  return [...new Set(named)];
}

/** The test files that the task names, or else those that hold a test which it names. */
export async function namedTests({ about, services, signal }: Trial): Promise<string[]> {
  const { text, testNames } = about.intent;
  const runnable = new Set(
    about.suites.flatMap(({ isAllowed, selection }) => (isAllowed && selection?.tests) || []),
  );
  const files = filesNamedIn(text, [...runnable]);
  // A report's own example may define a `test_view`.
  const names = testNames.filter(
    (name) => !new RegExp(`\\b(def|func|fn|function|void) ${escapeRegExp(name)}\\b`).test(text),
  );
  if (files.length > 0 || names.length === 0) return files;
  const whole = (name: string) => `${escapeRegExp(name)}${/\w$/.test(name) ? '\\b' : ''}`;
  const pattern = names.slice(0, MOST_FILES).map(whole).join('|');
  const query = { pattern, regex: true, caseSensitive: true, limit: MOST_MATCHES };
  const matches = await services.workspace.search(query, signal);
  const holding = matches.map(({ path }) => path).filter((path) => runnable.has(path));
  return [...new Set(holding)].slice(0, MOST_FILES);
}
