import { expect, onTestFinished } from 'vitest';
import { browserTest, eventually, sharePage, show } from './fixture';
import {
  APPROVAL,
  byCommand,
  command,
  cooldown,
  during,
  HELP,
  INSTALLED,
  item,
  longChat,
  NOW,
  ready,
  reply,
  result,
  standing,
  UNSURE,
  user,
} from './samples';

sharePage();

const idle = during({ kind: 'idle' });
const withChanges = (more = {}) => during({ kind: 'idle' }, { changes: standing(more) });
const approving = (approval = APPROVAL) => during({ kind: 'needs-you', what: 'approval' }, { approval });

browserTest('markup from a model or a tool stays text', async () => {
  const html = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
  const links =
    '[a](command:workbench.action.quit) [b](javascript:void(0)) [c](file:///a.txt) <vscode://x/y>';
  const text = `${html}\n\nInline ${html} ${links} ![d](http://127.0.0.1/d.png)\n\n\`\`\`constructor\n${html}\n\`\`\``;
  const chat = [user(html), reply(text), command({ command: html, state: 'failed', output: html })];
  const { page } = await show({ state: idle, chat });
  const conversation = page.getByRole('region', { name: 'Conversation' });
  expect((await conversation.textContent()).split(html)).toHaveLength(7);
  expect(await conversation.locator('img, script').count()).toBe(0);
  expect(await conversation.getByRole('link').allTextContents()).toEqual(['d']);
  expect(await page.title()).toBe('FreeCode');
});

browserTest('Markdown that is too long or too deep is still shown', async () => {
  const texts = [
    '>'.repeat(5000),
    '- '.repeat(5000),
    '['.repeat(30_000),
    'a'.repeat(100_000),
    `${'*'.repeat(1400)}a${'*'.repeat(1400)}`,
  ];
  const { page } = await show({ state: idle, chat: texts.map((text) => reply(`${text} end`)) });
  const shown = await page.getByRole('article', { name: 'Reply' }).allTextContents();
  expect(shown.map((text) => text.includes(' end'))).toEqual(texts.map(() => true));
});

browserTest('places and addresses open through the host, and code is highlighted and copied', async () => {
  const text =
    'See src/é.ts:14, pkg/__init__.py:3, `lib/b.py` and [docs](https://example.com/a).\n\n```js\nconst a = "&amp;";\n```';
  const { page, button, asked } = await show({ state: idle, chat: [reply(text)] });
  await page.getByRole('link', { name: 'src/é.ts:14' }).click();
  await asked({ type: 'openFile', path: 'src/é.ts', line: 14 });
  await page.getByRole('link', { name: 'pkg/__init__.py:3' }).click();
  await asked({ type: 'openFile', path: 'pkg/__init__.py', line: 3 });
  await page.getByRole('link', { name: 'lib/b.py' }).click();
  await asked({ type: 'openFile', path: 'lib/b.py' });
  await page.getByRole('link', { name: 'docs' }).click();
  await asked({ type: 'openLink', url: 'https://example.com/a' });
  expect(await page.locator('.hljs-keyword').textContent()).toBe('const');
  await button('Copy code').click();
  await asked({ type: 'copy', text: 'const a = "&amp;";' });
});

browserTest('a proposal can be revised and accepted by keyboard alone', async () => {
  const { page, button, message, asked } = await show({ state: approving(), chat: [user('Fix it')] });
  const tabTo = async (target) => {
    const handle = await target.elementHandle();
    for (let presses = 0; presses < 30; presses++) {
      if (await handle.evaluate((element) => element.matches(':focus'))) return;
      await page.keyboard.press('Tab');
    }
    throw new Error(`Tab never reaches ${target}`);
  };
  await tabTo(page.getByRole('checkbox', { name: 'Include test/range.test.ts' }));
  await page.keyboard.press('Space');
  await tabTo(button('Edit command'));
  await page.keyboard.press('Enter');
  await page.keyboard.type(' -- range');
  await page.keyboard.press('Enter');
  await tabTo(page.getByRole('combobox', { name: 'Permission' }));
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.getByText(APPROVAL.grantWarning).waitFor();
  await tabTo(button('Accept'));
  await page.keyboard.press('Enter');
  const revisions = { 'test/range.test.ts': null, check: 'npm test -- range' };
  await asked({
    type: 'answer',
    answer: { approvalId: APPROVAL.id, accept: true, scope: 'task', revisions },
  });
  expect(await message.evaluate((field) => field === document.activeElement)).toBe(true);
});

browserTest('a command’s hidden characters are spelled out, and a rejection carries its note', async () => {
  const items = [
    { id: 'c', reason: '', kind: 'command' as const, command: 'echo a\u202Eb\r', isCheck: false },
  ];
  const { page, button, asked } = await show({ state: approving({ ...APPROVAL, items }) });
  await page.getByText('echo a\\u{202E}b\\u{D}').waitFor();
  await page.getByRole('textbox', { name: 'Note for the model' }).fill('Use printf');
  await button('Reject').click();
  await asked({ type: 'answer', answer: { accept: false, note: 'Use printf' } });
});

browserTest(
  'an unticked step is reported to the host and stays so after a reload, for that proposal',
  async () => {
    const { page, reload, setState, asked } = await show({ state: approving() });
    const box = page.getByRole('checkbox', { name: 'Include npm test' });
    const isTicked = (ticked: boolean) => eventually(async () => expect(await box.isChecked()).toBe(ticked));
    await box.click();
    await asked({ type: 'reviseCard', approvalId: APPROVAL.id, choices: { revisions: { check: null } } });
    await reload();
    await isTicked(false);
    await setState(approving({ ...APPROVAL, id: 'next' }));
    await isTicked(true);
  },
);

browserTest('Undo and Commit are offered once, also after a question, and not during work', async () => {
  const { button, put, setState, asked } = await show({
    state: withChanges(),
    chat: [result(), user('More'), result(), result()],
  });
  await button('Commit').click();
  await asked({ type: 'commit' });
  await put(user('Why?'), reply('Because.'));
  await button('Undo').click();
  await asked({ type: 'undo' });
  await setState(during(cooldown(), { changes: standing() }));
  await button('Undo').waitFor({ state: 'detached' });
});

browserTest('a file of unknown writer is unticked on the closing card, and stays there', async () => {
  const closing = (...files) => ({ ...result({ files }), id: 'closing' });
  const { page, put, asked } = await show({
    state: withChanges(),
    chat: [byCommand(), closing(UNSURE, INSTALLED)],
  });
  const card = page.getByRole('article', { name: 'Result' });
  const tick = card.getByRole('checkbox');
  await tick.click();
  await asked({ type: 'tickFile', path: UNSURE.path, ticked: false, changeSetId: 'install' });
  await put(byCommand({ unticked: [UNSURE.path] }), closing(INSTALLED));
  await card.locator('.left-out').getByRole('button').click();
  await asked({ type: 'showChanges', path: UNSURE.path, changeSetId: 'install' });
  await tick.click();
  await asked({ type: 'tickFile', path: UNSURE.path, ticked: true, changeSetId: 'install' });
});

browserTest('the host hears the note, the scope, and whether the commands are in view', async () => {
  const { page, button, send, requests, asked } = await show({ state: approving(), chat: longChat(30) });
  const inView = (approvalId?: string) =>
    eventually(() => expect(requests('stepsInView').at(-1)).toEqual({ type: 'stepsInView', approvalId }));
  await page.getByRole('textbox', { name: 'Note for the model' }).fill('Mind UTC');
  await page.getByRole('combobox', { name: 'Permission' }).selectOption('Always allow the commands');
  await asked({ type: 'reviseCard', choices: { note: 'Mind UTC', scope: 'project-commands' } });
  await inView(APPROVAL.id);
  await send({ type: 'reveal', what: 'history' });
  await inView(undefined);
  await button('Back to chat').click();
  await inView(APPROVAL.id);
  await page.getByRole('article').first().scrollIntoViewIfNeeded();
  await inView(undefined);
});

browserTest(
  "a follow-up's changes are undone apart from the task's, and nothing is undone twice",
  async () => {
    const state = withChanges({ hasEarlier: true, lastSetId: 'second' });
    const { page, button, setState, requests, asked } = await show({ state, chat: [result()] });
    const offered = (...labels: string[]) =>
      eventually(async () => expect(await page.locator('vscode-button').allTextContents()).toEqual(labels));
    await button('Undo last change').click();
    await asked({ type: 'undo', changeSetId: 'second' });
    await setState(withChanges({ hasEarlier: true, canRedo: true }));
    await offered('Commit', 'Undo whole task', 'Redo');
    await button('Undo whole task').click();
    await eventually(() =>
      expect(requests('undo').at(-1)).toEqual({ type: 'undo', taskId: expect.any(String) }),
    );
    await setState(withChanges({ any: false, canRedo: true }));
    await offered('Redo');
  },
);

browserTest('asking for the edits leaves Plan mode first', async () => {
  const chat = [result({ files: [], offers: ['ask-for-edits'] })];
  const { button, requests, asked } = await show({
    state: during({ kind: 'idle' }, {}, { mode: 'plan' }),
    chat,
  });
  await button('Carry it out').click();
  await asked({ type: 'takeOffer', offer: 'ask-for-edits' });
  expect(requests('setMode')).toMatchObject([{ type: 'setMode', mode: 'ask' }]);
});

browserTest('a long message shows its two ends until it is unfolded', async () => {
  const text = `The log:\n${'A line of it\n'.repeat(200)}Make it stop`;
  const { page, button } = await show({ state: idle, chat: [user(text)] });
  const shown = () => page.getByRole('article', { name: 'You' }).textContent();
  expect(await shown()).toMatch(/^The log:.{400,600}Make it stop$/s);
  await button('Show the whole message').click();
  await eventually(async () => expect(await shown()).toBe(text));
});

browserTest('a failure is unfolded only until it is rerun or answered', async () => {
  const failed = (output: string) => command({ state: 'failed', output });
  const { page, put } = await show({ state: idle, chat: [failed('First run'), failed('Second run')] });
  expect(await page.locator('pre.output').allTextContents()).toEqual(['Second run']);
  await put(reply('Mended.'));
  await eventually(async () => expect(await page.locator('pre.output').count()).toBe(0));
});

browserTest('the countdown ticks without being announced, and an idle panel runs nothing', async () => {
  const { page, setState } = await show({ state: ready(), chat: [command(), result()] });
  await page.evaluate(() => {
    const { setInterval: start, clearInterval: stop } = window;
    const timers = new Set();
    Object.assign(window, {
      timers,
      setInterval: (run, delay) => [...timers.add(start(run, delay))].at(-1),
      clearInterval: (timer) => timers.delete(timer) && stop(timer),
    });
  });
  const running = () => page.evaluate('timers.size + document.getAnimations().length');
  await setState(during(cooldown('Running npm test')));
  expect(await page.getByRole('timer').textContent()).toBe('14s');
  await page.clock.setFixedTime(NOW + 5000);
  onTestFinished(() => page.clock.setFixedTime(NOW));
  await page.getByText('9s', { exact: true }).waitFor();
  expect(await page.getByRole('status').textContent()).toBe('Cooldown. Meanwhile: Running npm test');
  expect(await running()).toBe(1);
  await setState(idle);
  await eventually(async () => expect(await running()).toBe(0));
});

browserTest('5,000 messages stay within 200 rows, and earlier pages can be reached', async () => {
  const { page, put } = await show({ state: idle, chat: longChat(5000) });
  // Finding by role is slow among this many rows.
  const button = (name: string) => page.locator(`xpath=//button[.="${name}" or @aria-label="${name}"]`);
  const rows = page.locator('article');
  const row = (text: string) => page.locator(`xpath=//p[.="${text}"]`);
  const topOf = async (text: string) => (await row(text).boundingBox()).y;
  expect(await rows.count()).toBe(100);

  for (const first of [4900, 4800, 4700]) {
    await button('Show earlier messages').scrollIntoViewIfNeeded();
    const before = await topOf(`Message ${first}`);
    await button('Show earlier messages').press('Enter');
    await row(`Message ${first - 100}`).waitFor();
    expect(Math.abs((await topOf(`Message ${first}`)) - before)).toBeLessThan(15);
    expect(await rows.count()).toBe(200);
  }

  await put(user('Came in meanwhile'));
  await button('Show later messages').click();
  await row('Message 4895').waitFor();
  expect(await row('Came in meanwhile').count()).toBe(0);
  await button('Jump to latest').click();
  await eventually(async () => expect(await topOf('Came in meanwhile')).toBeLessThan(720));

  await put(...Array.from({ length: 150 }, (_, n) => user(`New ${n}`)));
  expect(await rows.count()).toBe(200);
  await eventually(async () => expect(await topOf('New 149')).toBeLessThan(720));
});

browserTest('each state urges one way on, and offers none twice', async () => {
  const { page, put, setState } = await show({
    state: during({ kind: 'idle' }, { sandboxed: true }),
    chat: [result({ offers: ['run-rest'] })],
  });
  const offered = (selector: string, ...labels: string[]) =>
    eventually(async () => expect(await page.locator(selector).allTextContents()).toEqual(labels));
  await offered('vscode-button[appearance=primary]', 'Apply to project');
  await setState(withChanges());
  await offered('vscode-button[appearance=primary]', 'Commit');
  await setState(withChanges({ canCommit: false }));
  await offered('vscode-button', 'Run the rest', 'Undo');
  await put(user('More'), item({ kind: 'notice', level: 'error', text: 'No answer.', offers: ['resume'] }));
  await setState(during({ kind: 'paused', reason: 'No answer.' }));
  await offered('vscode-button, .status button', 'Resume');
});

browserTest('a double click acts once', async () => {
  const { button, requests, asked } = await show({
    state: during({ kind: 'idle' }, { sandboxed: true }),
    chat: [result()],
  });
  await button('Apply to project').dblclick({ delay: 40 });
  await button('Discard sandbox').click();
  await asked({ type: 'takeOffer', offer: 'discard-sandbox' });
  expect(requests('takeOffer')).toHaveLength(2);
});

browserTest('a pasted reply outlives a visit to History', async () => {
  const { page, button, send } = await show({ state: during({ kind: 'needs-you', what: 'paste' }) });
  const field = page.getByRole('textbox', { name: 'Paste reply' });
  await field.fill('The reply');
  await send({ type: 'reveal', what: 'history' });
  await button('Back to chat').click();
  expect(await field.inputValue()).toBe('The reply');
});

browserTest('/help is shown from its top, and leaves the first-run choices in view', async () => {
  const firstRun = await show({ state: ready({ providers: [] }), chat: [HELP] });
  const { page } = firstRun;
  const isInView = (text: string) =>
    page.getByText(text, { exact: true }).evaluate((element) => {
      const { x, y } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + 4, y + 4));
    });
  await eventually(async () =>
    expect([await isInView('/new'), await isInView('Ollama')]).toEqual([true, true]),
  );
  const { message, put, asked } = await show({ state: ready(), chat: longChat(10) });
  await message.fill('/help me');
  await message.press('Enter');
  await asked({ type: 'send' });
  await put(HELP);
  await eventually(async () =>
    expect([await isInView('/new'), await isInView('/version')]).toEqual([true, false]),
  );
});

browserTest('a reset that is not today says its day', async () => {
  const after = (days: number) =>
    during({
      kind: 'waiting',
      wait: { kind: 'quota', providerId: 'a', since: NOW, until: NOW + days * 86_400_000, cause: 'Spent' },
    });
  const { page, setState } = await show({ state: after(1) });
  const status = page.getByRole('region', { name: 'Agent status' });
  await eventually(async () => expect(await status.textContent()).toMatch(/Work resumes tomorrow at \d/));
  await setState(after(3));
  await eventually(async () =>
    expect(await status.textContent()).toMatch(/Work resumes on \w+day, \w+ \d+ at \d/),
  );
});
