import { z } from 'zod';
import { globMatcher } from '../../platform/workspace/glob';
import { listOf } from '../text';
import { defineTool, looking, PAGE_CHARS } from '../tool';
import { visibleFiles } from './places';

export const glob = defineTool({
  name: 'glob',
  description: 'Finds files by name, with a pattern such as src/**/*.test.ts.',
  access: 'read',
  input: z.object({ pattern: z.string().min(1) }),
  plan: ({ pattern }) => looking(`Find files ${pattern}`),
  async run({ pattern }, { workspace }) {
    const files = (await visibleFiles(workspace)).filter(globMatcher(pattern));
    return listOf(files, PAGE_CHARS, `No file matches ${pattern}.`);
  },
});
