import { z } from 'zod';
import { locateShareable, shareable } from '../../platform/workspace/shareable';
import { listOf, oneLine } from '../text';
import { badArguments, defineTool, looking, PAGE_CHARS, type Tool } from '../tool';

export const symbols: Tool = defineTool({
  name: 'symbols',
  description: 'Finds where a function, class or type is declared, or outlines a file.',
  access: 'read',
  input: z.object({ name: z.string().optional(), file: z.string().optional() }),
  async plan({ name, file }, { workspace }) {
    if (!name && !file) throw badArguments(symbols, 'give a name, a file or both');
    if (!file) return looking(`Find the symbol ${name}`);
    const { path } = await locateShareable(workspace, file);
    return {
      title: `Outline ${path}`,
      operations: [{ class: 'read', path }],
      arguments: { name, file: path },
    };
  },
  async run({ name, file }, { index, workspace }) {
    const found = await shareable(workspace, await index.symbols({ name, path: file }));
    const lines = found.map(
      (each) => `${each.path}:${each.lines.join('-')}: ${oneLine(each.signature, 300)}`,
    );
    return {
      ok: true,
      text: listOf(lines, PAGE_CHARS, 'No such symbol was found.'),
      mentions: name ? found.slice(0, 10).map(({ path, lines }) => ({ path, lines })) : [],
    };
  },
});
