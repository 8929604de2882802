import { expect, test } from 'vitest';
import { commandEnvironment, detectShell, shellArguments } from '../../src/platform/commands/process';
import { questionIn, serverUrlIn } from '../../src/platform/commands/signs';
import { tempFolder } from '../support/project';

test.each([
  ['Ok to proceed? (y) ', true],
  ['Password: ', true],
  ['package name: (demo) ', true],
  ['\u001b[32m?\u001b[0m Select a framework › React', true],
  ['Overwrite? [y/N]\n', true],
  ['Running tests:\n', false],
  ['  ✓ is it valid?\n', false],
  ['Downloading 45%', false],
  ['', false],
])('%j is a question: %s', (output, asks) => {
  expect(questionIn(output) !== undefined).toBe(asks);
});

test.each([
  ['  ➜  Local:   http://localhost:\u001b[1m5173\u001b[22m/\n', 'http://localhost:5173/'],
  ['Starting development server at http://127.0.0.1:8000/\n', 'http://127.0.0.1:8000/'],
  ['Serving HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...\n', 'http://localhost:8000/'],
  ['Example app listening on port 3000\n', 'http://localhost:3000'],
  ['See https://example.com:443/docs for the server\n', undefined],
  ['connect ECONNREFUSED 127.0.0.1:5432\n', undefined],
])('%j announces %s', (output, url) => {
  expect(serverUrlIn(output)).toBe(url);
});

test("commands get neither provider keys nor the editor's variables", () => {
  const given = {
    HOME: '/h',
    My_Key: 'k',
    ELECTRON_RUN_AS_NODE: '1',
    VSCODE_PID: '1',
    PAGER: 'less',
    GONE: undefined,
  };
  const env = commandEnvironment(given, ['MY_KEY']);
  expect(Object.keys(env).filter((name) => name in given)).toEqual(['HOME', 'PAGER']);
  expect(env.PAGER).toBe('cat');
});

test('the plainest shell serves where no better one is installed', () => {
  const env = { PATH: tempFolder() };
  expect([detectShell(env, 'win32').kind, detectShell(env, 'linux').label]).toEqual(['cmd', 'sh']);
});

test('PowerShell gets the command unchanged by any quoting', () => {
  const command = `echo "a ""b"" é" 'c'`;
  const args = shellArguments({ kind: 'powershell', label: 'PowerShell 7', program: 'pwsh' }, command);
  expect(args.at(-1).split('\n')).toContain(command);
});
