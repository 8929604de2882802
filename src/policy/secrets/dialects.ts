/** What a file's name says about the text in it. */
export interface Dialect {
  /** Without quotes, a value is a literal in configuration and an expression in code. Output may be either. */
  syntax: 'code' | 'configuration' | 'unknown';
  wordsAreHarmless: boolean;
}

const CODE =
  /\.([cm]?[jt]sx?|pyi?|go|rs|java|kts?|scala|groovy|gradle|swift|cs|fs|vb|[ch](c|h|pp|xx)?|mm?|ino|rb|php|dart|exs?|erl|hs|lua|p[lm]|r|zig|vue|svelte|tf|s?css)$/i;
const CONFIGURATION =
  /\.(ya?ml|properties|ini|cfg|co?nf|env|service|(ba|z)?sh|bat|cmd)(\.(example|sample|template|dist))?$|(^|\/)(\.env[^/]*|\.flaskenv|\.\w+rc|(msmtp|mutt|fetchmail|mbsync)rc|(docker|container|make|proc)file[^/]*)$/i;
const FIXTURES_OR_LABELS =
  /(^|\/)(tests?|specs?|e2e|__tests__|testdata|fixtures|locales?|i18n|l10n|lang|translations?|messages|values-\w+)\/|[._-](test|spec)\.\w+$|(^|\/)(test[_-][^/]*|tests\.py|messages\w*\.properties)$|[a-z]Tests?\.\w+$/;
const DIFF_HEADER = /^diff --git .* "?b\/(.{1,500}?)"?\r?$/gm;

export function dialectOf(path = ''): Dialect {
  const syntax = CODE.test(path) ? 'code' : CONFIGURATION.test(path) ? 'configuration' : 'unknown';
  return { syntax, wordsAreHarmless: FIXTURES_OR_LABELS.test(path) };
}

/** The whole text, or for a diff the part of each file, with spaces for its marks. */
export function stretchesOf(
  text: string,
  path?: string,
): { start: number; text: string; dialect: Dialect }[] {
  const headers = [...text.matchAll(DIFF_HEADER)].map((header) => ({ start: header.index, path: header[1] }));
  return [{ start: 0, path }, ...headers].map(({ start, path }, at) => ({
    start,
    text:
      at === 0
        ? text.slice(0, headers[0]?.start)
        : text.slice(start, headers[at]?.start).replace(/^[+-]/gm, ' '),
    dialect: dialectOf(path),
  }));
}
