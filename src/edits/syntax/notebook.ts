import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { z } from 'zod';
import { cellsOf, scriptOf } from '../../domain/notebook';
import { lineNumberAt } from '../lines';
import { jsonFaults } from './data-formats';
import { pythonFaults } from './python';
import type { SyntaxFault } from './syntax-fault';

const notebookSchema = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
  metadata: z
    .object({
      kernelspec: z.object({ language: z.string().optional(), name: z.string().optional() }).optional(),
      language_info: z.object({ name: z.string().optional() }).optional(),
    })
    .catch({}),
});

/** Magics, shell escapes and requests for help, with the lines that continue them. */
const IPYTHON_LINE =
  /^([ \t]*)(?:(?:[\w, ]+= *)?(?:%[a-z]|!(?!=))(?:.*\\\n)*.*|\?.*|[\w.*]+\?\??[ \t]*|(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv|run|env|time|timeit|matplotlib|load_ext) +[^\s=(].*)$/gm;

function asPython(cell: string): string {
  const indent = /^\s*?([ \t]*)\S/.exec(cell)?.[1] ?? '';
  return cell
    .replaceAll('\r\n', '\n')
    .replace(new RegExp(`^${indent}`, 'gm'), '')
    .replace(IPYTHON_LINE, (line, lead) => `${lead}pass${line.replace(/[^\n]/g, '')}`);
}

export async function notebookFaults(text: string, path: string): Promise<SyntaxFault[]> {
  if (text.trim() === '') return [];
  const broken = await jsonFaults(text, path);
  if (broken.length > 0) return broken;
  const json = JSON.parse(text);
  const notebook = notebookSchema.safeParse(json).data;
  // Before version 4, the cells lay in worksheets.
  if (!notebook)
    return json?.worksheets
      ? []
      : [{ line: 1, reason: 'A notebook needs "cells", each with a "cell_type" and a "source"' }];
  const { kernelspec, language_info } = notebook.metadata;
  if (!/python/i.test(kernelspec?.language ?? language_info?.name ?? kernelspec?.name ?? 'python')) return [];
  const faults: SyntaxFault[] = [];
  for (const [index, { cell_type, source }] of notebook.cells.entries()) {
    const cell = [source].flat().join('');
    if (cell_type !== 'code' || /^\s*%%/m.test(cell)) continue;
    const code = asPython(cell);
    const [fault] = await pythonFaults(code);
    if (!fault || (await pythonFaults(cell)).length === 0) continue;
    const tree = parseTree(text);
    const node = tree && findNodeAtLocation(tree, ['cells', index, 'source']);
    const offset = (node?.children?.[fault.line - 1] ?? node)?.offset ?? 0;
    const above = scriptOf(cellsOf(text)?.slice(0, index) ?? []);
    faults.push({
      line: lineNumberAt(text, offset),
      scriptLine: above.split('\n').length + fault.line,
      reason: `${fault.reason}, in a code cell`,
    });
  }
  return faults;
}
