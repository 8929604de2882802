import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startModelServer } from '../../test/support/model-server';
import { median } from './statistics';

const SENDER = path.join(__dirname, '../../test/llm/sender.ts');
const KEY = 'apf_bench';
const REPLY_MILLISECONDS = 200;
const TARGETS = { lateMilliseconds: 250, ratio: 1.05 };

/** Lets `processes` real processes send `each` requests on one key, and times them at the server. */
async function measure(delaySeconds: number, processes: number, each: number) {
  const home = await mkdtemp(path.join(os.tmpdir(), 'freecode-slots-'));
  const server = await startModelServer({
    delaySeconds,
    key: KEY,
    answer: () => setTimeout(REPLY_MILLISECONDS, 'ok'),
  });
  // The delay is left for the replies to name.
  const providers = JSON.stringify([{ id: 'free', kind: 'apifreellm', endpoint: server.endpoint }]);
  const env = { ...process.env, APIFREELLM_API_KEY: KEY };
  const senders = Array.from({ length: processes }, () =>
    fork(SENDER, [home, providers, String(each)], { env, execArgv: ['--import', 'tsx'] }),
  );
  try {
    const exits = senders.map(async (sender) => {
      const [code] = await once(sender, 'exit');
      if (code !== 0) throw new Error(`A sender ended with code ${code}.`);
    });
    await Promise.race([Promise.all(senders.map((sender) => once(sender, 'message'))), ...exits]);
    for (const sender of senders) sender.send('go');
    await Promise.all(exits);
  } finally {
    for (const sender of senders) sender.kill();
    await server.close();
    await rm(home, { recursive: true, force: true });
  }
  const { times, refusals, prompts } = server;
  const late = times.slice(1).map(({ start }, index) => start - times[index].end - delaySeconds * 1000);
  const took = times[times.length - 1].end - times[0].start;
  const order = [...new Set(prompts)];
  return {
    requests: times.length,
    refusals,
    medianLateMs: median(late),
    worstLateMs: Math.max(...late),
    ratio: Number((took / (took - late.reduce((sum, ms) => sum + ms))).toFixed(4)),
    order: prompts.map((sender) => 'ABC'[order.indexOf(sender)]).join(''),
  };
}

async function main() {
  const delay = Number(parseArgs({ options: { delay: { type: 'string', default: '2' } } }).values.delay);
  if (!(delay > 0)) throw new Error('--delay takes a number of seconds above 0.');
  console.log(`The server answers in ${REPLY_MILLISECONDS} ms and then enforces a delay of ${delay} s.`);
  const results = {
    'three processes': await measure(delay, 3, 5),
    'a chain of ten': await measure(delay, 1, 10),
  };
  console.table(results);
  const met =
    results['a chain of ten'].ratio <= TARGETS.ratio &&
    Object.values(results).every((run) => run.refusals === 0 && run.worstLateMs <= TARGETS.lateMilliseconds);
  console.log(
    `Targets (no 429, at most ${TARGETS.lateMilliseconds} ms late, the chain in ${TARGETS.ratio} times the least time): ${met ? 'met' : 'MISSED'}`,
  );
  if (!met) process.exitCode = 1;
}

void main();
