// Usage: npm run bench:activation [-- LOADS]
// The packaged extension in code-server, timed by VS Code itself: loading the code and running `activate`.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { startCodeServer } from '../../test/e2e/code-server';
import { launchChromium } from '../../test/support/browser';
import { median } from './statistics';

const PATIENCE = 120_000;
const TRUSTING = { 'security.workspace.trust.enabled': false };

/** The figure of "Developer: Show Running Extensions", from a new extension host. */
async function measure(page: Page, url: string): Promise<number> {
  await page.goto(url);
  await page.locator('.statusbar-item', { hasText: 'FreeCode' }).waitFor();
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill('>Developer: Show Running Extensions');
  await page.locator('.quick-input-list .monaco-list-row', { hasText: 'Show Running Extensions' }).click();
  const row = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'FreeCode' });
  const shown = await row.locator('.activation-time', { hasText: /\d+ms/ }).innerText();
  return Number(/(\d+)ms/.exec(shown)?.[1]);
}

async function measureLoads(url: string, loads: number): Promise<number[]> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 1200 } });
    page.setDefaultTimeout(PATIENCE);
    const times: number[] = [];
    while (times.length < loads) times.push(await measure(page, url));
    return times;
  } finally {
    await browser.close();
  }
}

async function main(loads: number) {
  if (!Number.isInteger(loads) || loads < 1) throw new Error('LOADS must be a whole number of at least 1.');
  const base = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-activation-'));
  const project = path.join(base, 'project');
  fs.mkdirSync(project);
  fs.writeFileSync(path.join(project, 'index.js'), 'export const answer = 42;\n');
  const server = await startCodeServer(base, { FREECODE_HOME: path.join(base, 'home') }, TRUSTING);
  try {
    const times = await measureLoads(`${server.url}/?folder=${encodeURIComponent(project)}`, loads);
    console.log(`Activation: median ${median(times)} ms of ${loads} loads (${times.join(', ')})`);
  } finally {
    await server.close();
    fs.rmSync(base, { recursive: true, force: true, maxRetries: 10 });
  }
}

main(Number(process.argv[2] ?? 7)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
