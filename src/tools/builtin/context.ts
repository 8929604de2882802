import { z } from 'zod';
import { oneLine } from '../text';
import { defineTool, looking, positiveInteger } from '../tool';

const MAX_TOKENS = 30_000;

export const context = defineTool({
  name: 'context',
  description: 'Gives the code that matters for a task, ranked and packed into a budget of tokens.',
  access: 'read',
  maxChars: 8 * MAX_TOKENS,
  input: z.object({
    task: z.string().min(1),
    tokens: positiveInteger.min(200).max(MAX_TOKENS).default(6_000),
  }),
  plan: ({ task }) => looking(`Find the code for: ${oneLine(task, 100)}`),
  run: async ({ task, tokens }, { index, excluded }) =>
    (await index.relevantCode(task, tokens, excluded())) || 'No code was found.',
});
