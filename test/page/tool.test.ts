import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { serveFiles } from '../../src/verify/page/static-sites';
import { lacksChromium } from '../support/browser';
import { writeFiles } from '../support/project';
import { scenario } from '../support/scenario';
import { SECRET, setUp } from '../tools/harness';
import { loopback } from '../tools/loopback';
import { done, edit, SHOP, TIPS } from './apps';

describe.skipIf(lacksChromium())('the page tool', () => {
  test('gives the text and the outline, and the step that failed', async () => {
    const { call } = await setUp(TIPS);
    const { ok, text } = await call('page', { steps: ['fill Bill = 1000', 'click Calculate', 'expect 15'] });
    expect(ok).toBe(false);
    expect(text).toMatch(/^Failed at: expect 15: the page does not show it\nNo errors\./);
    expect(text).toMatch(/\| Tip: 150\.00\nOutline:.*spinbutton "Bill ?" = 1000.*button "Calculate"/s);
  });

  test('clicks a button, not the field of the same name', async () => {
    const html =
      '<!doctype html><input aria-label="Search"><button onclick="this.after(1 + 41)">Search</button>';
    const { call } = await setUp({ 'index.html': html });
    expect((await call('page', { steps: ['fill Search = nut', 'click Search', 'expect 42'] })).ok).toBe(true);
  });

  test('reaches another host only as the web policy allows, and does not blame the app for the rest', async () => {
    const cors = { 'access-control-allow-origin': '*' };
    const allowed = await loopback(() => [200, 'from the allowed host', cors]);
    const other = await loopback(() => [200, 'from the other', cors]);
    const reachOut = `fetch('${other.url}/a'); new WebSocket('ws://127.0.0.1:${other.port}');`;
    const html = `<!doctype html><script src="https://cdn.invalid/chart.js"></script><img src="${other.url}/b">
<script>${reachOut} new Worker('worker.js'); navigator.sendBeacon('${other.url}/c'); fetch('notes.txt');
fetch('${allowed.url}').then((answer) => answer.text()).then((text) => document.body.append(text));
</script><script>new Chart()</script><a href="${other.url}/d">Away</a>`;
    const { text, call } = await setUp(
      { 'index.html': html, 'worker.js': reachOut, 'notes.txt': 'mine', '.freecodeignore': 'notes.txt' },
      { approval: { allowHosts: ['127.0.0.1'] }, web: { allowPrivateHosts: [`127.0.0.1:${allowed.port}`] } },
    );
    const said = await text('page', { steps: ['expect from the allowed host'] });
    expect(said).toMatch(/^No errors\.\nFreeCode's browser did not load /);
    for (const name of ['cdn.invalid', `127.0.0.1:${other.port}`, '/notes.txt']) expect(said).toContain(name);
    expect((await call('page', { steps: ['click Away'] })).text).toContain("which is not the project's");
    expect(other.requests).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')(
    'leaves no browser behind a FreeCode that is killed',
    async () => {
      const held = await loopback(() => undefined);
      const { start } = await scenario({
        files: TIPS,
        settings: `[page]\nurl = "${held.url}"\n`,
        replies: [done(edit('app.js', 'Tip: ', 'Tip is '))],
      });
      const { child, finished } = start(['exec', '--yes', 'Change the wording.']);
      await vi.waitUntil(() => held.requests.length > 0, { timeout: 50_000 });
      const browsers = () =>
        execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
          .split('\n')
          .filter((line) => line.includes(`freecode-check-${child.pid}-`));
      expect(browsers()).not.toEqual([]);
      child.kill('SIGKILL');
      await finished;
      await vi.waitFor(() => expect(browsers()).toEqual([]), { timeout: 30_000, interval: 200 });
    },
  );
});

test('asks before it starts a server, whatever the call claims, and opens no private file or other site', async () => {
  const { plan, text } = await setUp({ ...SHOP, '.env': `KEY=${SECRET}` });
  expect(await plan('page', { server: 'true' })).toMatchObject({
    call: { arguments: { server: 'node server.js' } },
    decision: { verdict: 'ask' },
  });
  expect(await text('page', { steps: ['open /%2Eenv'] })).toContain('private');
  expect(await text('page', { steps: ['open https://other.invalid/'] })).toContain(
    'not a route of this project',
  );
});

test('plain files are served without what is secret, ignored or outside their folder', async () => {
  const { folder, services } = await setUp({ '.freecodeignore': 'keys.js', 'above.txt': 'above' });
  writeFiles(folder, { 'site/.env': 'a', 'site/keys.js': 'b', 'site/é/index.html': 'c' });
  const site = await serveFiles({ workspace: services.workspace, folder: 'site', versions: [] });
  const routes = ['/.env', '/keys.js', '/..%2Fabove.txt', '/%', '/é'];
  const statuses = await Promise.all(routes.map(async (route) => (await fetch(site.url + route)).status));
  await site.dispose();
  expect(statuses).toEqual([403, 403, 403, 404, 200]);
});

test('system needs no approval, and names who holds a port without its arguments', async () => {
  const { plan, call, text, services } = await setUp({
    'hold.js': SHOP['server.js'],
    'title.js': '',
    'again.js': "require('node:net').createServer().listen(process.argv[2], '127.0.0.1');",
  });
  await call('shell', { command: 'node hold.js "$HOME-unlisted"', background: true });
  const port = await vi.waitUntil(
    () => /:(\d+)\n/.exec(services.commands.running()[0].output())?.[1],
    50_000,
  );
  expect((await plan('system')).decision.verdict).toBe('allow');
  const said = await text('system', { port });
  expect(said).toContain(`node: ${process.versions.node}`);
  expect(said).toMatch(
    new RegExp(
      `Free: [\\d.]+ GB of disk.*Port ${port} is held by node \\(process \\d+, started in this project\\)`,
      's',
    ),
  );
  expect(said).not.toContain(`${process.env.HOME}-unlisted`);
  expect(await text('shell', { command: `node again.js ${port}` })).toContain(`Port ${port} is held by node`);
});
