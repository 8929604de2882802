import { onTestFinished } from 'vitest';
import { providerToml, startCli } from './cli';
import { DATE_RANGE } from './date-range';
import { startModelServer } from './model-server';
import { readText, tempFolder } from './project';

/**
 * A project, a home folder and a model. `replies` are given in order, the last one from then on;
 * each is a reply, or a function from the prompt to one. `settings` follows the provider's table.
 */
export async function scenario({ replies, files = DATE_RANGE as object, settings = '', delaySeconds = 0 }) {
  const model = await startModelServer({
    delaySeconds,
    answer(prompt, index) {
      const reply = replies[Math.min(index, replies.length - 1)];
      return typeof reply === 'function' ? reply(prompt) : reply;
    },
  });
  onTestFinished(model.close);
  const folder = tempFolder(files);
  const home = tempFolder({ 'config.toml': providerToml(model.endpoint, settings) });
  const start = (args, options = {}) => startCli(args, { home, cwd: folder, ...options });
  return {
    model,
    folder,
    home,
    start,
    run: (...args) => start(args).finished,
    exec: (...args) => start(['exec', '--json', ...args]).finished,
    read: (name) => readText(folder, name),
  };
}
