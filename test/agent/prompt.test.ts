import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { describe, expect, it } from 'vitest';
import {
  BALLAST,
  command,
  goOn,
  happened,
  NO_CHECKS,
  openWindow,
  project,
  read,
  textsBelow,
  until,
} from '../app/harness';
import { DATE_RANGE, done, GOAL } from '../support/date-range';
import { initRepository, writeFiles } from '../support/project';
import { scenario } from '../support/scenario';

describe('the first prompt', () => {
  it('reads as recorded, and as its preview', async () => {
    const files = { ...DATE_RANGE, 'AGENTS.md': '\uFEFFUse two spaces.\r\n' };
    const world = await scenario({ files, replies: [done()] });
    const { ask, session } = await openWindow({ ...world, mode: 'ask' });
    const { prompts } = world.model;
    const preview = await session.previewPrompt(GOAL);
    await ask(GOAL);
    expect(prompts).toEqual([preview.prompt]);
    const portable = prompts[0].replace(
      /OS: \w+\. Shell: .*?\. Commands/,
      'OS: (os). Shell: (shell). Commands',
    );
    await expect(portable).toMatchFileSnapshot('first-prompt.txt');
  });

  it.each(['json', 'blocks'])(
    'spends at most 700 tokens on fixed instructions for %s replies',
    async (format) => {
      const { session } = await project({
        settings: `replyFormat = "${format}"\nreplyTokens = 1000`,
        replies: [],
      });
      const { prompt } = await session.previewPrompt(GOAL);
      expect(countTokens(prompt.split('# Project\n')[0] + prompt.split(GOAL).at(-1))).toBeLessThanOrEqual(
        700,
      );
    },
  );

  it('holds what the message mentions', async () => {
    const { session, folder } = await project({
      files: {
        ...BALLAST,
        'zoo/a b é.txt': 'spaced\n',
        'barn/hay.txt': 'baled\n',
        'lib/x.js': 'function feedYak() {\n  return "munch";\n}\n',
        'note.txt': 'old\n',
      },
      replies: [],
    });
    initRepository(folder);
    writeFiles(folder, { 'note.txt': 'newer\n' });
    const { prompt } = await session.previewPrompt(
      'See @"zoo/a b é.txt", @barn/ and @feedYak, then @diff. Mail a@b.c or @nobody.',
    );
    expect((await session.previewPrompt('See it.')).prompt).not.toMatch(/spaced|baled|munch/);
    for (const held of ['spaced', 'baled', 'munch', '+newer', 'a@b.c or @nobody'])
      expect(prompt).toContain(held);
    expect((await session.mentions('@a b')).map(({ insert }) => insert)).toEqual(['@"zoo/a b é.txt"']);
  });
});

it('a planted secret reaches no request, chat, log or record by any way', async () => {
  const secret = 'q7Zx91LmTr4vBn82KdWy';
  const tool = (name, args = {}) => ({ type: 'tool', name, arguments: args });
  const { ask, folder, home, prompts, session, logged, cards, dispatch } = await project({
    settings: NO_CHECKS,
    files: {
      '.env.prod': `DB_PASSWORD=${secret}\n`,
      'src/db.js': 'const password = "unset";\n',
      'leak.js': `const value = require('node:fs').readFileSync('.env' + '.prod', 'utf8').trim().split('=')[1];
        console.log(value + '\\n' + '.\\n'.repeat(1975) + 'coloured ' + value.slice(0, 9) + '\\x1b[1m' + value.slice(9) + ' ends here');
        if (process.argv[2]) setInterval(() => {}, 1000);`,
    },
    replies: [
      goOn(
        read('.env.prod'),
        read('src/db.js'),
        { type: 'search', query: 'password' },
        tool('git_diff'),
        tool('git_show', { ref: 'HEAD' }),
        tool('context', { task: 'database password' }),
      ),
      goOn(command('node leak.js'), command('node leak.js stay', { background: true })),
      done(),
    ],
  });
  const shown = [];
  session.onEvent((event) => shown.push(event));
  initRepository(folder);
  writeFiles(folder, {
    'src/db.js': `const password = "${secret}";\n`,
    '.env.prod': `DB_PASSWORD=${secret}\nA=1\n`,
  });
  const text = 'Check the password in @.env.prod, @src/ and @diff.';
  await session.dispatch({ type: 'send', text }, async () => true);
  await session.settled();
  await until(() => cards('command')[1].output.includes('ends here'));
  await dispatch('stopCommand', { id: session.state().background[0].id });
  await ask(`Is it ${secret}? See @output`);
  expect(happened(prompts[2])).toMatch(/coloured \[SECRET_\d+\]/);
  await session.dispose();

  // The task's own database keeps what the user typed. The index and the copies for undo stay on this machine.
  const records = textsBelow(home).filter(({ file }) => !/task\.db$|[\\/](index|copies)[\\/]/.test(file));
  expect(records.map(({ file }) => file)).toContainEqual(expect.stringContaining('audit.jsonl'));
  const leaks = [...prompts, ...logged, ...[...shown, ...records].map((each) => JSON.stringify(each))].filter(
    (text) => text.includes(secret.slice(0, 8)) || text.includes(secret.slice(-8)),
  );
  expect(leaks).toEqual([]);
});
