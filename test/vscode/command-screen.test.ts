import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src/platform/clock';
import { createCommands } from '../../src/platform/commands/runner';
import { CommandScreen } from '../../src/vscode/command-screen';
import { tempFolder } from '../support/project';

test('a line is edited before the command gets it, and Ctrl+C stops the command', async () => {
  const cwd = tempFolder({
    'echo.js': "process.stdin.on('data', (line) => console.log(JSON.stringify(String(line))));",
  });
  const commands = createCommands({ env: () => process.env, clock: systemClock });
  onTestFinished(() => commands.dispose());
  let shown = '';
  const screen = new CommandScreen((text) => {
    shown += stripVTControlCharacters(text);
  });
  commands.onStart((command) => screen.attach(command));
  const request = {
    id: 'a',
    taskId: 't',
    command: 'node echo.js',
    cwd,
    timeoutSeconds: 50,
    interactive: true,
  };
  const running = commands.run({ ...request, background: false }, new AbortController().signal);
  await vi.waitUntil(() => screen.busy, 30_000);
  for (const keys of ['\x7f', 'né🌊', '\x7f', '\x1b[A', 'e\r']) screen.input(keys);
  await vi.waitUntil(() => shown.includes('"\r\n'), 30_000);
  screen.input('\x03');
  expect((await running).state).toEqual({ kind: 'stopped' });
  expect(shown).toBe('$ node echo.js\r\nné🌊\b \be\r\n"née\\n"\r\n\r\nStopped\r\n\r\n');
  expect(screen.busy).toBe(false);
});

test('a password is not echoed, and the answer to the next question is', async () => {
  const cwd = tempFolder({
    'ask.js': `const questions = ['Name: ', 'Done\\n'];
      process.stdout.write("Password for 'db': ");
      process.stdin.on('data', () => process.stdout.write(questions.shift(), () => questions.length || process.exit()));`,
  });
  const commands = createCommands({ env: () => process.env, clock: systemClock });
  onTestFinished(() => commands.dispose());
  let shown = '';
  const screen = new CommandScreen((text) => {
    shown += stripVTControlCharacters(text);
  });
  commands.onStart((command) => screen.attach(command));
  const request = {
    id: 'a',
    taskId: 't',
    command: 'node ask.js',
    cwd,
    timeoutSeconds: 50,
    interactive: true,
  };
  const running = commands.run({ ...request, background: false }, new AbortController().signal);
  await vi.waitUntil(() => shown.endsWith("'db': "), 30_000);
  screen.input('made-up-wordx\x7f\r');
  await vi.waitUntil(() => shown.endsWith('Name: '), 30_000);
  screen.input('ann\r');
  await running;
  expect(shown).toContain("Password for 'db': \r\nName: ann\r\nDone");
  expect(commands.typedSecrets()).toEqual(['made-up-word']);
});
