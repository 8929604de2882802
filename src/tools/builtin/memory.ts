import { z } from 'zod';
import { FreeCodeError } from '../../domain/errors';
import type { Memory } from '../../domain/memory';
import { listOf, oneLine } from '../text';
import { defineTool, looking, PAGE_CHARS, type Plan } from '../tool';

const id = z.string().min(1);
const text = z.string().trim().min(1).max(2_000);

const remembering = (title: string): Omit<Plan, 'arguments'> => ({
  title,
  operations: [{ class: 'memory' }],
});

async function textOf(memory: Memory, factId: string): Promise<string> {
  const fact = (await memory.search('')).find((each) => each.id === factId);
  if (!fact)
    throw new FreeCodeError('not-found', `No fact has the id ${factId}. memory_search gives the ids.`);
  return oneLine(fact.text, 200);
}

export const memoryTools = [
  defineTool({
    name: 'memory_search',
    description: 'Searches the facts remembered about this project.',
    access: 'read',
    input: z.object({ query: z.string().default('') }),
    plan: ({ query }) => looking(`Search memory for ${query || 'everything'}`),
    async run({ query }, { memory }) {
      const lines = (await memory.search(query)).map(
        (fact) =>
          `${fact.id} (${fact.source}, ${fact.date.slice(0, 10)}${fact.stale ? ', stale' : ''}): ${fact.text}`,
      );
      return listOf(lines, PAGE_CHARS, 'Nothing is remembered about that.');
    },
  }),
  defineTool({
    name: 'memory_add',
    description: 'Remembers a fact about this project for later tasks.',
    access: 'write',
    input: z.object({ text }),
    plan: (args) => remembering(`Remember: ${args.text}`),
    async run(args, { memory, redactor }) {
      const fact = await memory.add({ kind: 'fact', source: 'model', text: await redactor.mask(args.text) });
      return `Remembered as ${fact.id}.`;
    },
  }),
  defineTool({
    name: 'memory_change',
    description: 'Corrects a remembered fact.',
    access: 'write',
    input: z.object({ id, text }),
    plan: async (args, { memory }) =>
      remembering(`Change "${await textOf(memory, args.id)}" to: ${args.text}`),
    async run(args, { memory, redactor }) {
      await memory.change(args.id, await redactor.mask(args.text));
      return `Changed ${args.id}.`;
    },
  }),
  defineTool({
    name: 'memory_delete',
    description: 'Forgets a remembered fact.',
    access: 'write',
    input: z.object({ id }),
    plan: async (args, { memory }) => remembering(`Forget: ${await textOf(memory, args.id)}`),
    async run(args, { memory }) {
      await memory.remove(args.id);
      return `Forgot ${args.id}.`;
    },
  }),
];
