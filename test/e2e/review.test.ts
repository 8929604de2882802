import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { lacksChromium } from '../support/browser';
import { runGit } from '../support/project';
import { BUG, done, edit, FILES, FIX, FIXED, PRICES, RANGE } from './booking';
import { lacksCodeServer } from './code-server';
import { eventually, openWindow } from './window';

const [ACCEPT_ALL, REJECT_ALL] = ['Control+Alt+Enter', 'Shift+Alt+Backspace'];
const FIXED_FILE = FILES[RANGE].replace(BUG, FIXED);

describe.skipIf(lacksCodeServer() || lacksChromium())('a review in VS Code', () => {
  let code: Awaited<ReturnType<typeof openWindow>>;
  const press = (key) => code.page.keyboard.press(key);
  const proposed = (text) =>
    code.page.locator('.monaco-diff-editor .editor.modified .view-line', { hasText: text });
  const finished = () => code.heading('Done, not verified').waitFor();

  async function propose(...actions) {
    await code.useModel(() => done('Here it is.', ...actions), { settings: '[checks]\ncommands = []' });
    await code.send('Change it.');
    await code.card.waitFor();
    await code.page.locator('.monaco-diff-editor').waitFor();
  }

  async function openChatTab() {
    await code.probe('command', 'freecode.openInEditor');
    await code.tabPanel.getByLabel('Message', { exact: true }).click();
  }

  /** A key that had answered the card would leave no proposal to type into. */
  async function expectStillWaiting() {
    await code.card
      .getByRole('button', { name: /date-range\.js/ })
      .first()
      .click();
    await proposed('day <= range.end').click();
    await press('End');
    await code.page.keyboard.type(' // still here');
    await proposed('still here').waitFor();
    expect(code.read(RANGE)).toBe(FILES[RANGE]);
    await press(REJECT_ALL);
    await code.card.waitFor({ state: 'hidden' });
    expect(code.read(RANGE)).toBe(FILES[RANGE]);
  }

  beforeAll(async () => {
    code = await openWindow(FILES);
    await code.page.locator('.activitybar a.action-label[aria-label^="FreeCode"]').click();
    await code.button('Manage Workspace Trust').click();
    await code.page.locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust$/ }).click();
    await code.panel.getByRole('list', { name: 'Providers' }).waitFor();
  });
  beforeEach(() => code.startAfresh());
  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    await code.screenshot(`failed ${task.name}`);
    if (await code.button('Stop').isVisible()) await code.button('Stop').click();
  });
  afterAll(() => code?.close());

  test("in the user's own file, Ctrl+Alt+Enter is Replace All and no key answers the card", async () => {
    await propose(FIX);
    await code.probe('open', PRICES);
    await code.page.locator('.view-line', { hasText: 'NIGHT = 80' }).click();
    await press(REJECT_ALL);
    await press(ACCEPT_ALL);
    await code.probe('command', 'editor.actions.findWithArgs', {
      searchString: 'CLEANING',
      replaceString: 'RATE',
    });
    await code.page.locator('.find-widget .matchesCount', { hasText: 'of 2' }).waitFor();
    await press(ACCEPT_ALL);
    await eventually(async () =>
      expect(await code.probe('activeText')).toBe(FILES[PRICES].replaceAll('CLEANING', 'RATE')),
    );
    await expectStillWaiting();
  });

  test("no key answers the card from a diff's find box, or from another view beside the chat's tab", async () => {
    await propose(FIX);
    await proposed('day <= range.end').click();
    await code.probe('command', 'editor.actions.findWithArgs', {
      searchString: '1000',
      replaceString: '1e3',
    });
    await code.page.locator('.find-widget .matchesCount', { hasText: 'of 1' }).waitFor();
    await press(ACCEPT_ALL);
    await proposed('1e3').waitFor();
    await press('Escape');
    await openChatTab();
    for (const view of ['workbench.action.findInFiles', 'workbench.files.action.focusFilesExplorer']) {
      await code.probe('command', view);
      await code.page.locator('.part.sidebar:focus-within').waitFor();
      await press(ACCEPT_ALL);
    }
    await code.probe('command', 'freecode.chat.focus');
    await expectStillWaiting();
  });

  test.each([
    ['the diff', () => proposed('day <= range.end').click()],
    ['the panel, straight after sending', async () => {}],
    [
      'the panel, after a visit to a file',
      async () => {
        await code.probe('open', PRICES);
        await code.page.locator('.view-line', { hasText: 'NIGHT = 80' }).click();
        await code.message.click({ delay: 500 });
      },
    ],
    ["the chat's tab", openChatTab],
    [
      'the view of all files',
      async () => {
        await code.probe('command', 'freecode.reviewAll');
        await code.page.locator('.multiDiffEditor .view-line', { hasText: 'day <= range.end' }).click();
      },
    ],
  ])('Ctrl+Alt+Enter accepts in %s', async (_place, focus) => {
    await propose(FIX);
    await focus();
    await press(ACCEPT_ALL);
    await finished();
    expect(code.read(RANGE)).toBe(FIXED_FILE);
  });

  test('a message with a mention that attaches nothing leaves only if the user says so', async () => {
    const model = await code.useModel(() => done('Nothing to do.'), { settings: '[checks]\ncommands = []' });
    const dialog = code.page.locator('.monaco-dialog-box', { hasText: '@gone.js attaches nothing' });
    const message = code.panel.getByLabel('Message', { exact: true });
    await code.send('Explain @gone.js');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    await eventually(async () => expect(await message.inputValue()).toBe('Explain @gone.js'));
    expect(model.prompts).toEqual([]);
    await message.press('Enter');
    await dialog.getByRole('button', { name: 'Send Anyway' }).click();
    await eventually(() => expect(model.prompts).toHaveLength(1));
  });

  test.each([
    ['hunk keeps the move', 'Alt+N', ` D ${PRICES}\n?? src/rates.js\n`, 'src/rates.js'],
    ['whole file drops the move', 'Shift+Alt+N', '', PRICES],
  ])("rejecting a moved file's %s", async (_name, key, status, file) => {
    await propose({ type: 'move', file: PRICES, to: 'src/rates.js' }, edit('src/rates.js', '= 80', '= 90'));
    await proposed('NIGHT = 90').click();
    await press(key);
    await code.card.waitFor({ state: 'hidden' });
    await eventually(() => expect(runGit(code.folder, 'status', '--porcelain')).toBe(status));
    expect(code.read(file)).toBe(FILES[PRICES]);
  });
});
