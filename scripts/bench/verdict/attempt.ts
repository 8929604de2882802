import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { providerToml, startCli } from '../../../test/support/cli';
import { startModelServer } from '../../../test/support/model-server';
import { textOf } from '../../eval/edits';
import { type Case, editsOf, type Variant } from './case';
import type { Checkout } from './checkout';

export interface Setting {
  cli: string;
  limitSeconds: number;
  signal: AbortSignal;
}

export interface Attempt {
  prompts: string[];
  /** Why each request was sent. */
  causes: string[];
  /** Absent when the time limit ended the run. */
  result?: { verified: boolean; proof?: string; reason: string };
  /** From the first reply to the second request or the result. Absent when neither came in time. */
  seconds?: number;
}

const GRACE_MS = 10_000;

async function runCli(args: string[], home: string, checkout: Checkout, setting: Setting) {
  const env = { ...checkout.env, FREECODE_HOME: home, APIFREELLM_API_KEY: 'apf_bench_key_0123456789' };
  const { child, finished } = startCli(args, { home, cwd: checkout.folder, env, cli: setting.cli });
  let printedAt = 0;
  let stoppedAt: number | undefined;
  child.stdout.on('data', () => (printedAt = Date.now()));
  // Asked first, so that it ends the checks that it has started.
  const stop = () => {
    stoppedAt ??= Date.now();
    child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
  };
  const limit = setTimeout(stop, setting.limitSeconds * 1000);
  setting.signal.addEventListener('abort', stop);
  const output = await finished.finally(() => {
    clearTimeout(limit);
    setting.signal.removeEventListener('abort', stop);
  });
  setting.signal.throwIfAborted();
  return { ...output, endedAt: stoppedAt === undefined ? printedAt : undefined };
}

/** Gives FreeCode the task and one scripted reply. A run that says nothing about the verdict throws. */
export async function attempt(
  checkout: Checkout,
  it: Case,
  variant: Variant,
  setting: Setting,
): Promise<Attempt> {
  await checkout.resetWarm(it);
  const actions = editsOf(it, variant);
  const originals = new Map(actions.map(({ file }) => [file, textOf(checkout.folder, file)]));
  const model = await startModelServer({
    delaySeconds: 0,
    answer: (_prompt, index) => ({ message: 'Done.', actions: index === 0 ? actions : [], status: 'done' }),
  });
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-verdict-'));
  try {
    fs.writeFileSync(path.join(home, 'config.toml'), providerToml(model.endpoint));
    const args = ['exec', it.task, '--yes', '--json'];
    const { events, result, stderr, endedAt } = await runCli(args, home, checkout, setting);
    const [first, second] = model.times;
    // A run that the time limit stopped is scored, however far it came.
    if (endedAt !== undefined) {
      const trouble = result?.reason ?? stderr.slice(-2000);
      if (!first || result?.type !== 'result') throw new Error(`FreeCode did not do the task: ${trouble}`);
      const unwritten = [...originals].find(([file, text]) => textOf(checkout.folder, file) === text);
      if (unwritten) throw new Error(`The reply's change to ${unwritten[0]} was not written: ${trouble}`);
    }
    const verdictAt = second?.start ?? endedAt;
    return {
      prompts: model.prompts,
      causes: events.filter(({ type }) => type === 'request').map(({ cause }) => cause),
      result: endedAt ? result : undefined,
      seconds: first && verdictAt ? (verdictAt - first.end) / 1000 : undefined,
    };
  } finally {
    await model.close();
    fs.rmSync(home, { recursive: true, force: true });
  }
}
