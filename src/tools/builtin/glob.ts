import { z } from 'zod';
import { listOf } from '../text';
import { defineTool, looking, PAGE_CHARS } from '../tool';
import { visibleFiles } from './list';

/** Each further wildcard multiplies the time that a failed match can take. */
export const globPattern = z
  .string()
  .max(300)
  .refine((pattern) => (pattern.match(/\*+/g) ?? []).length <= 6, 'At most 6 wildcards');

export const glob = defineTool({
  name: 'glob',
  description: 'Finds files by name, with a pattern such as src/**/*.test.ts.',
  access: 'read',
  input: z.object({ pattern: globPattern.min(1) }),
  plan: ({ pattern }) => looking(`Find files ${pattern}`),
  async run({ pattern }, { workspace }) {
    const { default: picomatch } = await import('picomatch');
    const options = { dot: true, noextglob: true, basename: !pattern.includes('/') };
    const matches = picomatch(pattern, options);
    const files = (await visibleFiles(workspace)).filter((file) => matches(file));
    return listOf(files, PAGE_CHARS, `No file matches ${pattern}.`);
  },
});
