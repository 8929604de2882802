import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { workspaceLayout } from '../../src/storage/layout';
import { BUG, DATE_RANGE, FIX, fixIfShown, GOAL } from '../support/date-range';
import { initRepository, runGit, writeFiles } from '../support/project';
import { scenario } from '../support/scenario';

async function fixedInSandbox() {
  const project = await scenario({ replies: [fixIfShown] });
  initRepository(project.folder);
  writeFiles(project.folder, { 'notes.txt': 'untracked\n' });
  const { result } = await project.exec(GOAL, '--sandbox', '--yes');
  expect(result).toMatchObject({ status: 'done', verified: true, requests: 1 });
  expect(project.read('src/range.js')).toBe(DATE_RANGE['src/range.js']);
  return project;
}

const sandboxes = (home, folder) => fs.readdirSync(workspaceLayout(home, folder).sandboxes).length;

describe('a sandboxed task', () => {
  it('lands on apply, merged with an edit made meanwhile, and can be undone', async () => {
    const { folder, home, run, read } = await fixedInSandbox();
    expect((await run('diff')).stdout).toContain(`+  return ${FIX};`);
    const edited = `${DATE_RANGE['src/range.js']}// mine\n`;
    writeFiles(folder, { 'src/range.js': edited });
    expect((await run('apply')).code).toBe(0);
    expect([read('src/range.js'), sandboxes(home, folder)]).toEqual([edited.replace(BUG, FIX), 0]);
    await run('undo');
    expect(read('src/range.js')).toBe(edited);
  });

  it('reports a true conflict without writing, and leaves nothing behind on discard', async () => {
    const { folder, home, run, read } = await fixedInSandbox();
    const edited = DATE_RANGE['src/range.js'].replace(BUG, 'true');
    writeFiles(folder, { 'src/range.js': edited });
    const status = runGit(folder, 'status', '--porcelain');
    const applied = await run('apply');
    expect([applied.code, read('src/range.js')]).toEqual([1, edited]);
    expect(applied.stderr).toContain('src/range.js');
    expect((await run('discard')).code).toBe(0);
    expect([runGit(folder, 'status', '--porcelain'), sandboxes(home, folder)]).toEqual([status, 0]);
    expect((await run('diff')).stderr).toContain('no sandbox');
  });

  it('whose record is gone keeps its unapplied work', async () => {
    const { folder, home, run } = await fixedInSandbox();
    fs.rmSync(workspaceLayout(home, folder).tasks, { recursive: true });
    await run('exec', GOAL);
    expect(sandboxes(home, folder)).toBe(1);
  });

  it('says that it needs git, and sends nothing', async () => {
    const { exec, model } = await scenario({ replies: [fixIfShown] });
    const { code, stderr } = await exec(GOAL, '--sandbox', '--yes');
    expect([code, model.prompts.length]).toEqual([2, 0]);
    expect(stderr).toContain('git init');
  });
});
