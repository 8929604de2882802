import { onTestFinished } from 'vitest';
import { createToolbox } from '../../src/tools/toolbox';
import { tempFolder } from '../support/project';
import { realServices } from './services';

export const SECRET = 'zq8Lw2Xv7Tn4Bc9Rk5Md';
export const NEVER = new AbortController().signal;

export async function setUp(files = {}, settings = {}) {
  const folder = tempFolder(files);
  const services = await realServices(folder, tempFolder(), settings);
  const toolbox = await createToolbox(services);
  onTestFinished(async () => {
    await toolbox.dispose();
    await services.dispose();
  });
  const prepare = (...actions) => toolbox.prepare(actions, new Set());
  const plan = async (name, args = {}) => (await prepare({ type: 'tool', name, arguments: args }))[0];
  const run = (step, signal = NEVER) => toolbox.run(step, signal);
  /** Plans and runs one call, as if the user approved it. */
  const call = async (name, args) => run(await plan(name, args));
  const text = async (name, args) => (await call(name, args)).text;
  return { folder, services, toolbox, prepare, plan, run, call, text };
}
