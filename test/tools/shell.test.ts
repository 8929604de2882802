import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { setUp } from './harness';

describe.skipIf(process.platform === 'win32')('shell', () => {
  test("runs a check in its folder and environment, under the step's id", async () => {
    const { toolbox, run, services, folder } = await setUp({ 'pkg/a.txt': '' });
    const requests = [];
    services.interactive = true;
    services.commands.onStart(({ request }) => requests.push(request));
    const args = { command: 'echo $WHO; pwd', folder: 'pkg', env: { WHO: 'check' }, interactive: false };
    const step = await toolbox.prepareCall({ name: 'shell', arguments: args });
    expect((await run(step)).text).toBe(`Exit code 0.\ncheck\n${folder}/pkg`);
    expect(requests).toMatchObject([{ id: step.id, interactive: false }]);
  });

  test('digests long output, and the output tool gives the rest', async () => {
    const { plan, run, text } = await setUp();
    const step = await plan('shell', { command: 'seq 1 10000; echo "Error: boom"; seq 10001 20000; exit 1' });
    const result = await run(step);
    expect(result.ok).toBe(false);
    expect(result.text.length).toBeLessThanOrEqual(8_000);
    expect(result.text).toMatch(new RegExp(`Error: boom.*output {"id":"${step.id}"}`, 's'));
    expect(await text('output', { id: step.id, page: 2 })).toMatch(/^\[page 2 of \d+\]\n\d+\n/);
    expect(await text('output', { id: step.id, find: '15432' })).toContain('15431\n15432\n15433');
  });

  test('that is stopped still gives what it printed', async () => {
    const { plan, run, services } = await setUp();
    const abort = new AbortController();
    services.commands.onStart((live) => live.onOutput(() => abort.abort()));
    const result = await run(await plan('shell', { command: 'echo begun; sleep 300' }), abort.signal);
    expect(result).toMatchObject({ ok: false, command: { state: { kind: 'stopped' }, output: 'begun\n' } });
  });

  test.each([
    ['./tools/build.py', '`chmod +x ./tools/build.py`, or start it with `python3 ./tools/build.py`'],
    ["cd tools && './my script'", "`chmod +x './my script'`, or start it with `/bin/sh './my script'`"],
  ])('explains the missing run bit of %s', async (command, advice) => {
    const files = { 'tools/build.py': '#!/usr/bin/env python3\r\n', 'tools/my script': '#!/bin/sh\n' };
    const { text, folder } = await setUp(files);
    for (const name of Object.keys(files)) fs.chmodSync(path.join(folder, name), 0o644);
    expect(await text('shell', { command })).toContain(`is not executable (mode 644). Run ${advice}`);
  });
});
