import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium } from '../support/browser';
import { sendJson, serve } from '../support/model-server';
import { runGit, tempFolder, writeFiles } from '../support/project';
import { BUG, done, edit, FILES, FIX, FIXED, GOAL, PRICES, RANGE } from './booking';
import { lacksCodeServer } from './code-server';
import { eventually, openWindow } from './window';

const [ACCEPT_ALL, REJECT_ALL] = ['Control+Alt+Enter', 'Shift+Alt+Backspace'];
const FIXED_FILE = FILES[RANGE].replace(BUG, FIXED);
const NO_CHECKS = '[checks]\ncommands = []';
const GENERATE = 'node tools/generate.js';
/** Runs until it is given a line. */
const GENERATOR = `import fs from 'node:fs';
fs.writeFileSync('rates.json', '[80]\\n');
fs.appendFileSync('${PRICES}', 'export const GENERATED = true;\\r\\n');
console.log('Generating');
process.stdin.once('data', () => process.exit());
`;
const GENERATED = `${FILES[PRICES]}export const GENERATED = true;\r\n`;
const command = (line) => ({ type: 'command', command: line });

describe.skipIf(lacksCodeServer() || lacksChromium())("the user's work and a task's, in VS Code", () => {
  let code: Awaited<ReturnType<typeof openWindow>>;
  const press = (key) => code.page.keyboard.press(key);
  const proposed = (text) =>
    code.page.locator('.monaco-diff-editor .editor.modified .view-line', { hasText: text });
  const finished = () => code.heading(/^Done(, not \w+)?$/).waitFor();

  async function propose(...actions) {
    await code.useModel((_prompt, index) => (index === 0 ? done('Here it is.', ...actions) : 'Noted.'), {
      settings: NO_CHECKS,
    });
    await code.send('Change it.');
    await code.card.waitFor();
    await code.page.locator('.monaco-diff-editor').waitFor();
  }

  const closingCard = () => code.panel.getByRole('article', { name: 'Result' }).last();
  const status = () => runGit(code.folder, 'status', '--porcelain');
  const atRest = () => code.panel.getByLabel('Agent status').waitFor({ state: 'detached' });
  const says = (text) => code.panel.getByText(text).last().waitFor();

  async function typeInDiff(text) {
    await proposed('day <= range.end').click();
    await press('End');
    await code.page.keyboard.type(text);
  }

  /** Accepts a reply that runs the generator, and does `meanwhile` while it runs. */
  async function generate(meanwhile, ...edits) {
    await code.useModel(() => done('Generated.', ...edits, command(GENERATE)), { settings: NO_CHECKS });
    await code.send('Generate the rates.');
    await code.button('Accept').click();
    const terminal = code.page.locator('.terminal-wrapper.active');
    await eventually(() => expect(code.read(PRICES)).toBe(GENERATED));
    await meanwhile();
    await terminal.click();
    await press('Enter');
    await finished();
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
    await typeInDiff(' // still here');
    await proposed('still here').waitFor();
    expect(code.read(RANGE)).toBe(FILES[RANGE]);
    await press(REJECT_ALL);
    await code.card.waitFor({ state: 'hidden' });
    expect(code.read(RANGE)).toBe(FILES[RANGE]);
  }

  beforeAll(async () => {
    code = await openWindow({ ...FILES, 'tools/generate.js': GENERATOR });
    await code.showPanel();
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
    await proposed('1000').click();
    await press('End');
    await press('ArrowLeft');
    await code.probe('command', 'editor.actions.findWithArgs', {
      searchString: '1000',
      replaceString: '1e3',
    });
    await code.page.locator('.find-widget .matchesCount', { hasText: /of 1$/ }).waitFor();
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
        await code.message.click();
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
    // The editor hears of the panel's focus a moment after the click.
    await eventually(async () => {
      await press(ACCEPT_ALL);
      await code.card.waitFor({ state: 'hidden', timeout: 3_000 });
    });
    await finished();
    expect(code.read(RANGE)).toBe(FIXED_FILE);
  });

  test('a message with a mention that attaches nothing leaves only if the user says so', async () => {
    const model = await code.useModel(() => done('Nothing to do.'), { settings: NO_CHECKS });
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
  ])("rejecting a moved file's %s", async (_name, key, listed, file) => {
    await propose({ type: 'move', file: PRICES, to: 'src/rates.js' }, edit('src/rates.js', '= 80', '= 90'));
    await proposed('NIGHT = 90').click();
    await press(key);
    await code.card.waitFor({ state: 'hidden' });
    await eventually(() => expect(status()).toBe(listed));
    await atRest();
    expect(code.read(file)).toBe(FILES[PRICES]);
  });

  test('deciding the last file answers a card whose command went with a rejected file', async () => {
    await propose(FIX, edit(PRICES, '= 80', '= 90'), command('git add -A'));
    await eventually(async () => expect(await code.probe('tabs')).toHaveLength(2));
    await proposed('day <= range.end').click();
    await press('Shift+Alt+N');
    await eventually(async () => expect(await code.probe('tabs')).toEqual(['prices.js (proposed)']));
    await proposed('NIGHT = 90').click();
    await press('Shift+Alt+Y');
    await code.card.waitFor({ state: 'hidden' });
    await eventually(() => expect(status()).toBe(` M ${PRICES}\n`));
    await atRest();
    expect(status()).toBe(` M ${PRICES}\n`);
  });

  test('text typed in a diff survives a conflict', async () => {
    const model = await code.useModel((_prompt, index) => (index === 0 ? done('Fixed.', FIX) : 'It moved.'), {
      settings: NO_CHECKS,
    });
    await code.send(GOAL);
    await typeInDiff(' // inclusive');
    const theirs = FILES[RANGE].replace(BUG, 'return false;');
    writeFiles(code.folder, { [RANGE]: theirs });
    await press(ACCEPT_ALL);
    await says('It moved.');
    expect(model.prompts[1]).toContain(`${FIXED} // inclusive`);
    await atRest();
    await code.button('Write my version').click();
    await says('changed in the same place. Open your version');
    expect(code.read(RANGE)).toBe(theirs);
    await code.panel
      .getByRole('article')
      .filter({ hasText: 'What you typed' })
      .getByRole('button', { name: /^Edit date-range\.js/ })
      .click();
    await proposed('inclusive').waitFor();
    await code.screenshot('typed text');
  });

  test('text typed in a diff survives a new message, and is written on request', async () => {
    const model = await code.useModel(
      (_prompt, index) => (index === 0 ? done('Fixed.', FIX) : 'Both ends.'),
      {
        settings: NO_CHECKS,
      },
    );
    await code.send(GOAL);
    await code.card.waitFor();
    await code.message.fill('Which ends count?');
    await typeInDiff(' // inclusive');
    await code.message.press('Enter');
    await says('Both ends.');
    expect(model.prompts[1]).toContain(`${FIXED} // inclusive`);
    expect(code.read(RANGE)).toBe(FILES[RANGE]);
    await atRest();
    await code.button('Write my version').click();
    await code.button('Write my version').waitFor({ state: 'detached' });
    expect(code.read(RANGE)).toBe(FIXED_FILE.replace(FIXED, `${FIXED} // inclusive`));
    await code.button('Undo').click();
    await eventually(() => expect(status()).toBe(''));
  });

  test("what is saved in the editor during a command is not the task's, nor is a file that is unticked", async () => {
    const saveIn = async (name, text) => {
      await code.probe('typeInto', name, text);
      await code.probe('command', 'workbench.action.files.save');
    };
    await generate(async () => {
      await saveIn('test/date-range.test.js', '// mine\n');
      await saveIn(PRICES, '// mine too\n');
      writeFiles(code.folder, { 'TODO.md': 'From another program\n' });
    }, FIX);
    const listed = async () =>
      (await closingCard().locator('.list-button:not(.left-out *)').allInnerTexts()).map((text) =>
        text.replace(/\s+/g, ' '),
      );
    const own = ['date-range.js src +1 -1', 'prices.js src +1', 'rates.json +1'];
    expect((await listed()).sort()).toEqual(['TODO.md +1', ...own]);
    await closingCard().getByRole('checkbox', { name: "TODO.md is the task's" }).click();
    await eventually(async () => expect((await listed()).sort()).toEqual(own));
    await code.screenshot('unknown writer');

    await code.button('Undo').click();
    await says('Took back the changes');
    await code.screenshot('unknown writer undone');
    expect(await code.panel.getByRole('button', { name: /TODO/ }).count()).toBe(0);
    expect(status()).toBe(` M ${PRICES}\n M test/date-range.test.js\n?? TODO.md\n`);
    expect(code.read(PRICES)).toBe(`// mine too\r\n${FILES[PRICES]}`);
  });

  test('after Undo nothing says verified, and Redo brings back the change and its proof', async () => {
    await code.useModel(() => done('Fixed.', FIX));
    await code.send(GOAL);
    await code.button('Accept').click();
    await code.heading('Done and verified').waitFor();
    await code.button('Undo').click();
    await code.heading('Undone').waitFor();
    await code.button('Redo').waitFor();
    expect(status()).toBe('');
    expect(await code.panel.getByText(/verified/i).allInnerTexts()).toEqual([]);
    expect(await code.page.locator('.statusbar').innerText()).not.toMatch(/verified/i);
    expect(await code.button('Commit').count()).toBe(0);
    await code.screenshot('undone');
    await code.button('Redo').click();
    await code.heading('Done and verified').waitFor();
    await code.screenshot('redone');
    expect(code.read(RANGE)).toBe(FIXED_FILE);
  });

  test('Undo keeps unsaved text, and where it is forced over some, Redo brings that back', async () => {
    await propose(FIX, { type: 'create', file: 'NOTES.md', content: '# Notes\n' });
    await code.button('Accept').click();
    await finished();
    await eventually(async () => expect(await code.probe('tabs')).toEqual([]));
    await code.probe('typeInto', RANGE, '// mine\n');
    await code.probe('typeInto', 'NOTES.md', 'Mine\n');
    await code.button('Undo').click();
    await says('Nothing was undone');
    expect(await code.probe('unsavedText', RANGE)).toBe(`// mine\n${FIXED_FILE}`);
    await code.screenshot('undo blocked');
    await code.button('Undo anyway').click();
    await says('Took back the changes');
    expect(await code.button('Undo anyway').count()).toBe(0);
    expect([status(), code.read(RANGE)]).toEqual([` M ${RANGE}\n`, `// mine\n${FILES[RANGE]}`]);
    await code.button('Redo').click();
    await says('Brought back the changes');
    expect([code.read(RANGE), code.read('NOTES.md')]).toEqual([`// mine\n${FIXED_FILE}`, 'Mine\n# Notes\n']);
  });

  test("a notebook's unsaved cells are in the prompt, and outlive an edit and its undo with their outputs", async () => {
    const cell = (source) => ({
      cell_type: 'code',
      execution_count: null,
      metadata: {},
      outputs: [],
      source,
    });
    const cells = [cell(['size = 2']), cell(['print(size)'])];
    const notebook = {
      cells,
      metadata: { language_info: { name: 'python' } },
      nbformat: 4,
      nbformat_minor: 2,
    };
    writeFiles(code.folder, { 'n.ipynb': JSON.stringify(notebook, null, 1) });
    await code.probe('workInNotebook', 'n.ipynb', 'mine = 1\n', 'Shown once');
    const prompts = [];
    await code.useModel(
      (prompt) =>
        prompts.push(prompt) &&
        done('Here.', { type: 'edit', file: 'n.ipynb', old: 'size = 2', new: 'size = 9' }),
      { settings: NO_CHECKS },
    );
    await code.send('Use a size of 9 in n.ipynb');
    await code.button('Accept').click();
    await finished();
    expect(prompts[0]).toContain('mine = 1');
    const holds = async (size) => {
      const sources = [`mine = 1\nsize = ${size}`, 'print(size)'];
      const saved = JSON.parse(code.read('n.ipynb')).cells;
      expect(saved.map(({ source }) => source.join(''))).toEqual(sources);
      expect(saved[1].outputs).toMatchObject([{ text: ['Shown once'] }]);
      await eventually(async () => expect(await code.probe('cellsOnShow', 'n.ipynb')).toEqual(sources));
    };
    await holds(9);
    await code.button('Undo').click();
    await says('Took back the changes');
    await holds(2);
  });

  test('Undo and Redo reach a file that a command wrote behind unsaved text', async () => {
    await code.probe('typeInto', PRICES, '// draft\n');
    await generate(async () => {});
    await code.button('Undo').click();
    await says('Took back the changes');
    expect(status()).toBe('');
    expect(await code.probe('unsavedText', PRICES)).toBe(`// draft\r\n${FILES[PRICES]}`);
    await code.button('Redo').click();
    await says('Brought back the changes');
    expect(code.read(PRICES)).toBe(`// draft\r\n${GENERATED}`);
  });

  test('a pull request and a commit leave out what was unsaved, before the edit or after it', async () => {
    const api = await serve((_request, response) =>
      sendJson(response, 201, { html_url: 'https://github.invalid/owner/booking/pull/1' }),
    );
    const remote = path.join(tempFolder(), 'owner', 'booking.git');
    fs.mkdirSync(remote, { recursive: true });
    runGit(remote, 'init', '-q', '--bare');
    runGit(code.folder, 'remote', 'add', 'origin', remote);
    onTestFinished(async () => {
      runGit(code.folder, 'remote', 'remove', 'origin');
      await api.close();
    });
    runGit(code.folder, 'push', '-q', 'origin', 'main');
    await code.useModel(() => done('Fixed.', FIX), {
      settings: `${NO_CHECKS}\n[github]\napiUrl = "${api.url}"`,
    });
    await code.probe('typeInto', RANGE, '// before\n');
    await code.send(GOAL);
    await code.button('Accept').click();
    await finished();
    await code.probe('typeInto', RANGE, '// after\n');

    await code.probe('variable', 'GITHUB_TOKEN', 'test-token');
    await code.send('/pr ');
    await code.card.getByText('Your own lines').waitFor();
    expect(await code.card.getByRole('textbox').count()).toBe(0);
    await code.screenshot('pull request');
    await code.button('Accept').click();
    await says('Opened');
    const branch = runGit(remote, 'for-each-ref', '--format=%(refname)', 'refs/heads/freecode').trim();
    expect(runGit(remote, 'show', `${branch}:${RANGE}`)).toBe(FIXED_FILE);
    await code.button('Commit').click();
    await says('Committed');
    await code.screenshot('committed');
    expect(runGit(code.folder, 'show', `HEAD:${RANGE}`)).toBe(FIXED_FILE);
    expect(code.read(RANGE)).toBe(`// before\n${FIXED_FILE}`);
    expect(await code.probe('unsavedText', RANGE)).toBe(`// after\n// before\n${FIXED_FILE}`);
  });

  test('a task stays in Plan mode when another is set to Automatic, and after a reload', async () => {
    const mode = code.panel.getByLabel('Mode', { exact: true });
    const modeIs = (name) => eventually(async () => expect(await mode.inputValue()).toBe(name));
    let answer: () => void;
    const answered = new Promise<void>((resolve) => (answer = resolve));
    await code.useModel(
      (prompt) =>
        prompt.includes('Plan the range fix')
          ? answered.then(() => done('Here is the plan.', FIX, command('git add -A')))
          : 'Rooms.',
      { settings: '[approval]\nmode = "accept-edits"' },
    );
    const dryRuns = (count) =>
      eventually(async () => {
        const cards = code.panel.getByRole('article', { name: 'Result' }).filter({ hasText: 'Dry run' });
        expect(await cards.count()).toBe(count);
      });
    await modeIs('accept-edits');
    await mode.selectOption('plan');
    await code.send('Plan the range fix.');
    await code.status('model').waitFor();
    await code.probe('command', 'freecode.newTask');
    await code.panel.getByRole('list', { name: 'Examples' }).waitFor();
    await mode.selectOption('auto');
    await code.send('What is booked here?');
    await code.status('queued').waitFor();
    answer();
    await says('Rooms.');
    await modeIs('auto');
    await code.viewButton('History').click();
    await code.panel.getByRole('list', { name: 'Tasks' }).getByText('Plan the range fix').click();
    await dryRuns(1);
    await modeIs('plan');

    await code.reload();
    await dryRuns(1);
    await modeIs('plan');
    await code.send('Once more.');
    await dryRuns(2);
    expect(status()).toBe('');
  });

  test('the backlog takes two tasks, runs them together, shows their diffs and applies them', async () => {
    const actions = [
      { ...FIX, task: 1 },
      { ...edit(PRICES, 'NIGHT = 80', 'NIGHT = 90'), task: 2 },
    ];
    const model = await code.useModel((_prompt, index) => done('Here.', ...(index === 0 ? actions : [])), {
      settings: '[checks]\ncommands = ["node test/date-range.test.js"]',
    });
    await code.message.fill('- The last day should count\n- A night costs 90');
    await code.button('Add to backlog').click();
    await code.button('Run the backlog').click();
    await code.screenshot('backlog terms');
    await code.button('Start').click();
    await code.page
      .locator('.notifications-toasts')
      .getByText('Backlog: 1 proved, 1 done without a proof')
      .waitFor();
    expect([model.prompts.length, model.prompts[1], status()]).toEqual([
      2,
      expect.stringContaining('Prove it'),
      '',
    ]);

    await code.panel.getByRole('button', { name: 'Evidence and 1 file' }).first().click();
    await code.panel.getByRole('button', { name: /date-range\.js/ }).click();
    await proposed('day <= range.end').waitFor();
    await code.panel.getByRole('checkbox', { name: 'Choose A night costs 90' }).click();
    await code.screenshot('backlog review');
    await code.button('Apply 2').click();
    await says('2 applied.');
    expect([code.read(RANGE), code.read(PRICES)]).toEqual([FIXED_FILE, FILES[PRICES].replace('80', '90')]);
    await code.button('Back to chat').click();
  });
});
