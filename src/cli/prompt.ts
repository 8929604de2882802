import { EXIT } from './exit-codes';
import { type CommonOptions, withSession } from './open';
import { printJson } from './output';
import { readTaskText } from './task-text';

export async function prompt(words: string[], options: CommonOptions & { json?: boolean }): Promise<number> {
  const text = await readTaskText(words);
  const compiled = await withSession(options, (session) => session.previewPrompt(text));
  const files = compiled.files.map(({ path, lines }) => ({ path, lines }));
  if (options.json)
    printJson({ prompt: compiled.prompt, tokens: compiled.tokens, files, ranked: compiled.ranked });
  else process.stdout.write(`${compiled.prompt}\n`);
  return EXIT.done;
}
