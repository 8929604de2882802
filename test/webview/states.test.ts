import axe from 'axe-core';
import { expect, onTestFinished } from 'vitest';
import { browserTest, eventually, sharePage, show } from './fixture';
import { during } from './samples';
import { MAIN_SCENES, SCENES, settle } from './scenes';
import { THEMES } from './stand-in-host';

const SIZE = { width: 260, height: 1000 };
sharePage(SIZE);

async function showScene(name: string) {
  const panel = await show(SCENES[name]);
  await settle(panel.page, name);
  return panel;
}

/** One thing that each of these states is there to offer, and the request that it makes. */
const ACTIONS = {
  'no-folder': ['Open Folder', { type: 'openFolder' }],
  restricted: ['Manage Workspace Trust', { type: 'manageTrust' }],
  'first-run': ['ApiFreeLLM Free, with a key', { type: 'setUpProvider', offerId: 'apifreellm' }],
  trust: ['Trust these settings', { type: 'trustProject', digest: 'abc' }],
  preparing: ['Send now', { type: 'sendNow' }],
  thinking: ['Stop', { type: 'stop' }],
  approval: ['Edit range.ts src/dates +1 -1', { type: 'reviewProposal', itemId: 'src/dates/range.ts' }],
  backoff: ['Retry now', { type: 'retryNow' }],
  'guessed-quota': ['Try now', { type: 'retryNow' }],
  takeover: ['Choose another model', { type: 'pickModel' }],
  paused: ['Resume', { type: 'takeOffer', offer: 'resume' }],
  paste: ['Copy prompt', { type: 'copyPrompt' }],
  asking: ['Answer', { type: 'typeIntoCommand', id: 'live', text: '\n' }],
  verified: ['Undo these changes', { type: 'undo', changeSetId: 'set-1' }],
  undone: ['Redo', { type: 'redo' }],
  'typed-text': ['Write my version', { type: 'applyTyped', changeSetId: 'set-1' }],
  unproved: ['Prove it (1 request)', { type: 'takeOffer', offer: 'prove' }],
  unverified: ['Apply to project', { type: 'takeOffer', offer: 'apply-sandbox' }],
  'several-tasks': ['Stop npm run dev', { type: 'stopCommand', id: 'dev' }],
  permissions: ['Revoke npm test', { type: 'revokeGrant', key: 'a' }],
  dictating: ['Stop dictating', { type: 'dictate' }],
  connections: ['Use ollama', { type: 'chooseProvider', id: 'ollama' }],
};

browserTest('a password for a command is not shown as it is typed', async () => {
  const state = during({ kind: 'asking', commandId: 'live', question: 'Password:', secret: true });
  const { page } = await show({ ...SCENES.asking, state });
  await page.locator('[aria-label="Question from a command"] input[type=password]').waitFor();
  expect(await page.locator('[aria-label="Question from a command"] input[type=text]').count()).toBe(0);
});

browserTest.for(Object.keys(MAIN_SCENES))('%s fits 260 px and has no serious axe finding', async (name) => {
  const { page, setTheme, button, asked } = await showScene(name);
  await page.evaluate(axe.source);
  for (const theme of THEMES) {
    await setTheme(theme);
    // Only the colours differ from theme to theme.
    const options = {
      resultTypes: ['violations'],
      preload: false,
      runOnly: theme === THEMES[0] ? undefined : ['color-contrast'],
    };
    const violations = await page.evaluate<axe.Result[]>(
      `axe.run(${JSON.stringify(options)}).then(({ violations }) => violations)`,
    );
    const findings = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ nodes }) =>
        nodes.map(({ target, failureSummary }) => `${theme} ${target}: ${failureSummary}`),
      );
    expect.soft(findings).toEqual([]);
  }
  const tooWide = await page
    .locator('#root, section, .dock, .page-body')
    .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
  expect(tooWide).toEqual([]);

  const [label, request] = ACTIONS[name] ?? [];
  if (!label) return;
  await button(label).click();
  await asked(request);
});

browserTest('history searches, renames, asks before deleting, and resumes', async () => {
  const { page, button, message, requests, asked } = await showScene('history');
  const title = 'Explain the pricing rules';
  await page.getByRole('textbox', { name: 'Search tasks' }).fill('pricing');
  await eventually(async () => expect(await page.getByRole('listitem').count()).toBe(1));
  await button(`Rename ${title}`).click();
  await page.getByRole('textbox', { name: 'Task title' }).fill('Pricing');
  await page.keyboard.press('Enter');
  await asked({ type: 'renameTask', id: title, title: 'Pricing' });
  await button(`Delete ${title}`).click();
  const [ring, buttons] = await Promise.all(
    [title, `Delete ${title}`].map((name) => button(name).boundingBox()),
  );
  expect(buttons.y).toBeGreaterThanOrEqual(ring.y + ring.height);
  await button('Keep').click();
  await button(`Export ${title}`).click();
  await asked({ type: 'exportTask', id: title });
  expect(requests('deleteTask')).toEqual([]);
  await button(`Delete ${title}`).click();
  await button('Delete').click();
  await asked({ type: 'deleteTask', id: title });
  await button(title).click();
  await asked({ type: 'openTask', id: title });
  await message.waitFor();
});

browserTest('memory adds and deletes facts, and Escape goes back to the composer', async () => {
  const { page, button, message, asked } = await showScene('memory');
  await button('Add a fact').click();
  await page.keyboard.type('Use pnpm');
  await page.keyboard.press('Enter');
  await asked({ type: 'saveFact', text: 'Use pnpm' });
  await button('Delete fact').first().click();
  await asked({ type: 'saveFact', id: 'Dates are stored in UTC and converted only for display.', text: '' });
  await page.keyboard.press('Escape');
  await eventually(async () => expect(await message.evaluate((field) => field.matches(':focus'))).toBe(true));
});

browserTest('a reply that is pasted after the prompt was copied is passed on as it is', async () => {
  const { page, button, asked } = await showScene('paste');
  await button('Copy prompt').click();
  await page.keyboard.insertText(' {"status":\n"done"}');
  await button('Use reply').click();
  await asked({ type: 'pasteReply', text: ' {"status":\n"done"}' });
});

browserTest('a server that is down has the button that mends it', async () => {
  const { page, button, asked } = await showScene('connections');
  await button('Restart postgres').click();
  await asked({ type: 'restartServer', name: 'postgres' });
  await page.getByText('Failed · 1 restart').waitFor();
  await button('Sign in tracker').click();
  await asked({ type: 'restartServer', name: 'tracker' });
  await button('Enter it search').click();
  await asked({ type: 'restartServer', name: 'search' });
});

browserTest('a command is not named again as the reason for its own approval', async () => {
  const { page } = await showScene('page-script');
  expect(await page.locator('.why').allTextContents()).toEqual([
    'Edits need approval.',
    '',
    'To load the app in a browser',
  ]);
});

browserTest('a crowded prompt names what crowds it, and a missing microphone is no error', async () => {
  const { page } = await showScene('budget-crowded');
  expect(await page.getByText('little room').textContent()).toMatch(/^Instructions and rules/);
  await showScene('voice-remote');
  expect(await page.getByRole('alert').getAttribute('data-kind')).toBe('info');
});

browserTest('the view stays at the end when the panel is widened', async () => {
  const { page, button } = await showScene('app');
  onTestFinished(() => page.setViewportSize(SIZE));
  await page.getByRole('img', { name: 'Screenshot' }).waitFor();
  for (const width of [260, 500]) {
    await page.setViewportSize({ width, height: 680 });
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  }
  expect(await button('Jump to latest').count()).toBe(0);
});
