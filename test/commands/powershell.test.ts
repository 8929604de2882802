import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { shellArguments } from '../../src/platform/commands/process';
import { quoteFor } from '../../src/platform/commands/quoting';
import { tempFolder } from '../support/project';

const program = which.sync('pwsh', { nothrow: true });
const OLD = 'Windows PowerShell 5.1';

function run(label, command, env = {}) {
  const shell = { kind: 'powershell', label, program };
  const { status, stdout, stderr } = spawnSync(program, shellArguments(shell, command), {
    encoding: 'utf8',
    env: {
      ...process.env,
      NO_COLOR: '1',
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      ...env,
    },
  });
  return { status, output: (stdout + stderr).trim().split(/\r?\n/) };
}

const ends = (code) => `node -e 'process.exit(${code})'`;

test('version 5.1 is given no chain but those in text', () => {
  const script = shellArguments({ kind: 'powershell', label: OLD }, `a && b 'x && y' || c "z || w"`).at(-1);
  expect(script.match(/.{3}(&&|\|\|).{3}/g)).toEqual(["'x && y'", '"z || w"']);
});

describe.skipIf(!program)('real PowerShell', () => {
  test.each([
    [`echo a && echo 'b && c' &&\n echo "d || e" # f && g`, 0, ['a', 'b && c', 'd || e']],
    [`${ends(3)} && echo a`, 3, ['']],
    [`${ends(3)} && echo a || echo b`, 0, ['b']],
    [`${ends(0)} || echo a && echo b; ${ends(4)} || ${ends(5)}`, 5, ['b']],
    [`${ends(3)} && echo a; echo b`, 0, ['b']],
  ])('the rewriting for 5.1 does what 7 does: %s', (command, status, output) => {
    for (const label of [OLD, 'PowerShell 7']) expect(run(label, command)).toEqual({ status, output });
  });

  test('errors are text, and exit codes are kept', () => {
    const { status, output } = run(OLD, 'no-such-program');
    expect([status, output.join(' ')]).toEqual([
      1,
      expect.stringMatching(/^(?!.*CLIXML).*is not recognized/),
    ]);
    expect(run(OLD, ends(3)).status).toBe(3);
  });

  test('any word arrives as it is', () => {
    const words = ['a b', "it's", '$HOME', '-Dtest=a.B,C', '^(A|B)$', 'é ✓', '@scope/a', '--', '-rf.x'];
    const command = `node -p 'JSON.stringify(process.argv.slice(1))' first ${quoteFor({ kind: 'powershell' }, words)}`;
    expect(JSON.parse(run(OLD, command).output[0])).toEqual(['first', ...words]);
  });

  test.skipIf(process.platform === 'win32')("a program's batch file is taken, not its script", () => {
    const folder = tempFolder({
      'tool.ps1': "throw 'running scripts is disabled'",
      'tool.cmd': '#!/bin/sh\necho "batch $1"; exit 3',
    });
    fs.chmodSync(path.join(folder, 'tool.cmd'), 0o755);
    const env = { PATH: `${folder}:${process.env.PATH}` };
    expect(run(OLD, 'tool test', env)).toEqual({ status: 3, output: ['batch test'] });
    expect(run(OLD, 'tool.ps1', env).output.join(' ')).toContain('disabled');
  });
});
