import { describe, expect, test } from 'vitest';
import { create, happened, project } from '../app/harness';
import { lacksChromium } from '../support/browser';
import { done, edit, SHOP, script, TIP_HTML, TIP_JS, TIPS } from './apps';

const web = (base, replies, more = {}) => project({ base, replies, settings: '', ...more });

describe.skipIf(lacksChromium())('the page stage', () => {
  test('sends a new error with its source, tells an old one apart, and ends with a screenshot', async () => {
    const base = { ...TIPS, 'index.html': `${TIP_HTML}<img src="logo.png">` };
    const { ask, prompts, session } = await web(base, [
      done(edit('index.html', 'id="go"', 'id="calculate"')),
      done(edit('app.js', "'go'", "'calculate'")),
    ]);
    const { proof, evidence, reason } = await ask('Give the button a better id.');
    expect(happened(prompts[1])).toContain(
      "Cannot read properties of null (reading 'addEventListener')\n  at app.js:2: field('go')",
    );
    expect(happened(prompts[1])).toContain('no part of the task: GET /logo.png answered 404');
    expect([prompts.length, proof]).toEqual([2, 'unbroken']);
    expect(reason).toContain('Loaded / in a browser: no new errors.');
    expect(await session.output(evidence.app.screenshot)).toMatch(/^\/9j\//);
    expect(await (await fetch(await session.appUrl(evidence.app))).text()).toContain('id="calculate"');
  });

  test('takes a script that fails without the change for proof, and no other', async () => {
    const base = { ...TIPS, 'app.js': TIP_JS.replace(' * ', ' / ') };
    const { ask, prompts } = await web(base, [
      done(
        edit('app.js', ' / ', ' * '),
        script('expect Tip calculator'),
        script('fill Bill = 50', 'select Great from Service', 'click Calculate', 'expect Tip: 10'),
      ),
    ]);
    const { proof, evidence } = await ask('The tip is wrong.');
    expect([prompts.length, proof]).toEqual([1, 'proved']);
    expect(prompts[0]).toContain('page(steps)');
    expect(evidence.lines[0].text).toBe(
      'Fails without the change, passes with it: page: fill Bill = 50, fill Service = Great, click Calculate, expect Tip: 10.',
    );
  });

  // biome-ignore format: one case a line
  test.each([
    ['a script that is no longer loaded', 'The page is broken.', [edit('index.html', /<script.*<\/script>/.exec(TIP_HTML)[0], '')]],
    ['a swallowed error', 'The page is broken.', [create('app.js', `try {\n${TIP_JS.replace("'go'", "'goo'")}} catch {}\n`)]],
    ['a look at something else', 'Clicking Calculate shows no tip.', [edit('index.html', '<h1>', '<h1>My '), script('expect My Tip')]],
  ])('takes no proof from %s', async (_name, goal, actions) => {
    const { ask } = await web({ ...TIPS, 'app.js': TIP_JS.replace("'go'", "'goo'") }, [done(...actions), done()]);
    expect(await ask(goal)).toMatchObject({ status: 'done', verified: false });
  });

  test('shows the error that a task is about in its first request, and proves that it is gone', async () => {
    const base = { ...SHOP, 'title.js': SHOP['title.js'].replace('shop.name', 'shop.details.name') };
    const { ask, answer, task, prompts, session, cards } = await web(
      base,
      [done(edit('title.js', 'shop.details.name', 'shop.name'))],
      { mode: 'accept-edits' },
    );
    await ask('The page is broken. @page');
    expect(task().approval.items).toMatchObject([{ command: 'node server.js' }]);
    const { proof, reason } = await answer();
    expect(happened(prompts[0])).toMatch(/GET \/ answered 500\n {2}at title\.js:2.*reading 'name'/s);
    expect(cards('tool')).toMatchObject([
      { title: 'Add the page to the request', state: 'ok', detail: expect.stringContaining('answered 500') },
    ]);
    expect([prompts.length, proof]).toEqual([1, 'proved']);
    expect(reason).toContain('passes with it: the page (GET / answered 500)');
    const [job, other] = session.state().background;
    expect([await (await fetch(job.url)).text(), other]).toEqual(['<h1>Shop</h1>', undefined]);

    await session.dispatch({ type: 'stopCommand', id: job.id });
    const home = { folder: '', route: '/' };
    await expect(session.appUrl(home, async () => false)).rejects.toThrow('Start it with node server.js');
    expect(await (await fetch(await session.appUrl(home, async () => true))).text()).toBe('<h1>Shop</h1>');
  });

  test('sends a failing page back only while the model changes something', async () => {
    const html = '<!doctype html><body><script>console.log(1)</script>';
    const { ask, prompts } = await web({}, [done(create('index.html', html)), done()]);
    const { proof, reason } = await ask('Make a tip calculator.');
    expect([prompts.length, proof]).toEqual([2, 'none']);
    expect(reason).toContain('The page / is blank');
  });
});

test('says so where there is no browser', async () => {
  const { ask, prompts } = await web(TIPS, [done(edit('app.js', 'Tip: ', 'Tip is '))], {
    settings: '[page]\nbrowser = "no-such-browser"\n',
  });
  const { proof, reason } = await ask('Change the wording.');
  expect([proof, prompts[0].includes('page(steps)')]).toEqual(['none', false]);
  expect(reason).toContain('The page was not loaded: No Chrome, Edge or Chromium was found.');
});
