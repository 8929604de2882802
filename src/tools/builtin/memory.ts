import { z } from 'zod';
import { FreeCodeError } from '../../domain/errors';
import { hashOf } from '../../platform/hash';
import { shareableFacts } from '../../platform/workspace/shareable';
import { listOf, oneLine } from '../text';
import { defineTool, looking, PAGE_CHARS, type Plan, type ToolServices } from '../tool';

const id = z.string().min(1);
const text = z.string().trim().min(1).max(2_000);

/** Set by planning alone: the hash of the user's fact as the card shows it. */
const consent = z.string().optional();

/** The plan of a call that rewrites or removes a fact. `titleOf` is given the fact's text. */
async function touching<A extends { id: string; consent?: string }>(
  args: A,
  { memory, interactive }: ToolServices,
  titleOf: (text: string) => string,
): Promise<Plan<A>> {
  const fact = (await memory.search('')).find((each) => each.id === args.id);
  if (!fact)
    throw new FreeCodeError('not-found', `No fact has the id ${args.id}. memory_search gives the ids.`);
  const isUsers = fact.source === 'user';
  if (isUsers && !interactive)
    throw new FreeCodeError(
      'usage',
      'The user wrote that fact, and is not here to agree. Leave it as it is.',
    );
  return {
    title: titleOf(oneLine(fact.text, 200)),
    operations: [isUsers ? { class: 'memory', usersFact: true } : { class: 'memory' }],
    arguments: { ...args, consent: isUsers ? hashOf(fact.text) : undefined },
  };
}

export const memoryTools = [
  defineTool({
    name: 'memory_search',
    description: 'Searches the facts remembered about this project.',
    access: 'read',
    input: z.object({ query: z.string().default('') }),
    plan: ({ query }) => looking(`Search memory for ${query || 'everything'}`),
    async run({ query }, { memory, workspace }) {
      const lines = (await shareableFacts(workspace, await memory.search(query))).map(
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
    plan: (args) => ({ title: `Remember: ${args.text}`, operations: [{ class: 'memory' }] }),
    async run(args, { memory, redactor }) {
      const fact = await memory.add({ kind: 'fact', source: 'model', text: await redactor.mask(args.text) });
      return `Remembered as ${fact.id}.`;
    },
  }),
  defineTool({
    name: 'memory_change',
    description: 'Corrects a remembered fact.',
    access: 'write',
    input: z.object({ id, text, consent }),
    advertised: z.object({ id, text }),
    plan: (args, services) => touching(args, services, (old) => `Change "${old}" to: ${args.text}`),
    async run(args, { memory, redactor }) {
      await memory.change(args.id, await redactor.mask(args.text), { by: 'model', consent: args.consent });
      return `Changed ${args.id}.`;
    },
  }),
  defineTool({
    name: 'memory_delete',
    description: 'Forgets a remembered fact.',
    access: 'write',
    input: z.object({ id, consent }),
    advertised: z.object({ id }),
    plan: (args, services) => touching(args, services, (old) => `Forget: ${old}`),
    async run(args, { memory }) {
      await memory.remove(args.id, { by: 'model', consent: args.consent });
      return `Forgot ${args.id}.`;
    },
  }),
];
