import picomatch from 'picomatch';
import { FreeCodeError } from '../../domain/errors';

const MAX_GLOB_CHARS = 500;
const MAX_STARS_IN_NAME = 5;

/** As in an editor's search box: a pattern without a slash matches at any depth, a folder all below it. */
export function globMatcher(glob: string | undefined): (path: string) => boolean {
  const pattern = glob
    ?.trim()
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '')
    .replace(/\/$/, '');
  if (!pattern || pattern === '.') return () => true;
  const stars = pattern.split(/[/,]/).map((name) => name.split(/\*+/).length - 1);
  if (pattern.length > MAX_GLOB_CHARS || Math.max(...stars) > MAX_STARS_IN_NAME) {
    throw new FreeCodeError(
      'usage',
      `A glob may have ${MAX_GLOB_CHARS} characters, and ${MAX_STARS_IN_NAME} stars in one name.`,
    );
  }
  if (pattern.startsWith('!')) {
    const excluded = globMatcher(pattern.slice(1));
    return (path) => !excluded(path);
  }
  const anchored = pattern.includes('/') ? pattern : `**/${pattern}`;
  const matches = picomatch([anchored, `${anchored}/**`], { dot: true, noextglob: true });
  return (path) => matches(path);
}
