import os from 'node:os';
import path from 'node:path';
import { recordsOf } from './git';

export type Setting = [key: string, value: string];

/** Who commits, how files are read and compared, and where to fetch from. Not credentials. */
const INHERITED = [
  /^(user|author|committer|gpg|i18n|filter|diff|merge|branch|alias)\./,
  /^core\.(autocrlf|eol|safecrlf|filemode|symlinks|longpaths|whitespace|abbrev|sshcommand)$/,
  /^core\.(excludesfile|attributesfile|checkroundtripencoding)$/,
  /^remote\..+\.(url|fetch|tagopt|promisor|partialclonefilter)$/,
  /^(url\..+\.insteadof|lfs\.url|pull\.(rebase|ff)|(commit|tag)\.gpgsign)$/,
];
const REPEATABLE = /^(remote\..+\.(url|fetch)|url\..+\.insteadof)$/;
/** A folder that does not exist. git quotes it when a push fails. */
const NOWHERE = 'a-sandbox-does-not-push/';

/** From `git config --list -z`, where a key without a value means true. */
export function parseSettings(listing: string): Setting[] {
  return recordsOf(listing).map((record) => {
    const [key = '', ...value] = record.split('\n');
    return [key, value.length > 0 ? value.join('\n') : 'true'];
  });
}

export const lastValue = (settings: Setting[], name: string): string | undefined =>
  settings.findLast(([key]) => key === name)?.[1];

/**
 * The text of a sandbox's configuration. `settings` are those in force in the project, since a conditional
 * include in the user's own file would not match the sandbox's folder.
 */
export function configurationFor(settings: Setting[], top: string, hooks: string): string {
  const own: Setting[] = [
    // Nothing may stay running in a folder that is about to be removed.
    ['core.fsmonitor', 'false'],
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
    // An empty prefix matches every address, also one that is given on the command line.
    [`url.${NOWHERE}.pushinsteadof`, ''],
  ];
  // `git config` refuses to set a key that stands twice in one file.
  const inForce = [
    ...new Map(settings.filter(([key]) => !REPEATABLE.test(key))),
    ...settings.filter(([key]) => REPEATABLE.test(key)),
  ];
  for (const [key, value] of inForce) {
    if (/^remote\..+\.url$/.test(key)) {
      const isRelative = /^\.\.?[\\/]/.test(value);
      own.push(
        [key, isRelative ? path.resolve(top, value) : value],
        [key.replace(/url$/, 'pushurl'), NOWHERE],
      );
    } else if (key === 'extensions.partialclone') own.push([`remote.${value}.promisor`, 'true']);
    // A folder of hooks that all the user's repositories share would be this one's too.
    else if (key === 'core.hookspath' && value !== os.devNull) own.push([key, hooks]);
    else if (INHERITED.some((pattern) => pattern.test(key))) own.push([key, value]);
  }
  return own.map(format).join('');
}

function format([key, value]: Setting): string {
  const quote = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const [first, last] = [key.indexOf('.'), key.lastIndexOf('.')];
  const subsection = first < last ? ` ${quote(key.slice(first + 1, last))}` : '';
  return `[${key.slice(0, first)}${subsection}]\n\t${key.slice(last + 1)} = ${quote(value)}\n`;
}
