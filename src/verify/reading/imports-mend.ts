import type { FileChange } from '../../domain/changes';
import { lineEndNear } from '../../edits/lines';
import type { Files } from './problems';

const PLAIN_MODULES = ['functools', 'itertools', 'json', 'math', 'os', 're', 'sys'];

/** The new text of each changed file whose imports can be put right in only one way. */
export async function mendImports(
  changes: FileChange[],
  _files: Files,
): Promise<{ path: string; after: string }[]> {
  return changes.flatMap(({ path, before, after }) => {
    if (after === null || !path.endsWith('.py') || !/^(import|def|class) /.test(after)) return [];
    const missing = PLAIN_MODULES.filter((name) => {
      const [used, otherwise] = [`(?<![\\w.])${name}\\.\\w+\\(`, `\\b${name}\\b(?!\\.)`].map(
        (form) => new RegExp(form),
      );
      return used?.test(after) && !used.test(before ?? '') && !otherwise?.test(after);
    });
    const lines = missing.map((name) => `import ${name}${lineEndNear(after, 0)}`);
    return lines.length > 0 ? { path, after: lines.join('') + after } : [];
  });
}
