// Usage: npm run bench:panel
// The built panel in Chromium, with a short conversation and with 5,000 messages.
import fs from 'node:fs';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../../test/support/browser';
import { command, cooldown, during, longChat } from '../../test/webview/samples';
import { buildPanel, openPanel } from '../../test/webview/stand-in-host';
import { percentile } from './statistics';

const SENTENCE = 'The quick brown fox jumps over the lazy dog while the tests are running. '.repeat(2);
const UPDATES = 200;
const IDLE_SECONDS = 5;

/** From each key's arrival to the end of the frame that shows it. */
const WATCH_KEYS = `window.delays = [];
  addEventListener('keydown', ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))), true)`;

const round = (value: number) => Number(value.toFixed(1));

async function measure(browser: Browser, messages: number) {
  const scene = { state: during({ kind: 'idle' }), chat: longChat(messages) };
  const { page, put, setState, traffic } = await openPanel(browser, scene, { fixedTime: false });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const cpuMilliseconds = async (work: () => Promise<unknown>) => {
    const total = async () => {
      const { metrics } = await devtools.send('Performance.getMetrics');
      return 1000 * Number(metrics.find(({ name }) => name === 'TaskDuration')?.value);
    };
    const before = await total();
    await work();
    return (await total()) - before;
  };

  await page.waitForTimeout(2000);
  const idle = await cpuMilliseconds(() => page.waitForTimeout(IDLE_SECONDS * 1000));

  await setState(during(cooldown()));
  const output = (n: number) => `test ${n} passed\n`.repeat(40);
  const live = (n: number, id?: string) =>
    command({ state: 'running', process: undefined, output: output(n) }, id);
  for (const filler of longChat(Math.min(messages, UPDATES))) await put(filler);
  const updates = await cpuMilliseconds(async () => {
    for (let n = 0; n < UPDATES; n++) await put(live(n, 'live'));
  });

  const type = () =>
    page.getByRole('textbox', { name: 'Message' }).pressSequentially(SENTENCE, { delay: 50, timeout: 0 });
  await page.evaluate(WATCH_KEYS);
  let tick = 0;
  const printing = setInterval(() => put(live(tick++, 'live')), 200);
  const typing = await cpuMilliseconds(type);
  clearInterval(printing);
  const delays = await page.evaluate<number[]>('delays');

  const figures = {
    'rows rendered': await page.locator('article').count(),
    elements: await page.locator('#root *').count(),
    'largest page, kB': round(traffic.chatReset / 1000),
    'largest row update, kB': round(traffic.chatItem / 1000),
    'CPU for a row update, ms': round(updates / UPDATES),
    'CPU for a key while a command prints, ms': round(typing / SENTENCE.length),
    'key to frame while a command prints, median ms': round(percentile(delays, 0.5)),
    'key to frame while a command prints, 95th percentile ms': round(percentile(delays, 0.95)),
    [`CPU in ${IDLE_SECONDS} idle seconds, ms`]: round(idle),
  };
  await page.close();
  return figures;
}

async function main() {
  buildPanel();
  const browser = await launchChromium();
  try {
    const short = await measure(browser, 10);
    const long = await measure(browser, 5000);
    const rows = Object.keys(short).map((name) => [
      name,
      { '10 messages': short[name], '5,000 messages': long[name] },
    ]);
    console.table(Object.fromEntries(rows));
    console.log(`dist/webview.js: ${round(fs.statSync('dist/webview.js').size / 1000)} kB`);
  } finally {
    await browser.close();
  }
}

main();
