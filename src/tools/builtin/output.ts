import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { FreeCodeError } from '../../domain/errors';
import { withhold } from '../../policy/withholding';
import { findInPages, pageOf, paginate } from '../text';
import { defineTool, looking, PAGE_CHARS, positiveInteger } from '../tool';

export function moreOutputHint(id: string): string {
  return `[All of it: tool output {"id":"${id}"}, with "page" or "find"]`;
}

export const output = defineTool({
  name: 'output',
  description: "Pages through or searches a result that was cut short, or a background command's log.",
  access: 'read',
  input: z.object({
    id: z.string().regex(/^[\w-]{1,100}$/),
    page: positiveInteger.optional(),
    find: z.string().min(1).max(300).optional(),
  }),
  plan: ({ id }) => looking(`Read the output ${id}`),
  async run({ id, page, find }, { commands, outputs, redactor, workspace }) {
    const live = commands.running().find((command) => command.request.id === id);
    const text = live ? await redactor.mask(stripVTControlCharacters(live.output())) : await outputs.read(id);
    if (text === undefined) throw new FreeCodeError('not-found', `There is no output ${id}.`);
    const pages = paginate(
      await withhold({ workspace, redactor }, stripVTControlCharacters(text), live?.request.command),
      PAGE_CHARS,
    );
    return find ? findInPages(pages, find, PAGE_CHARS) : pageOf(pages, page ?? (live ? pages.length : 1));
  },
});
