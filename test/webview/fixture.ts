import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { lacksChromium, launchChromium } from '../support/browser';
import { buildPanel, openPanel, type Scene } from './stand-in-host';

const missing = lacksChromium();
let browser: Browser;

export const browserTest = test.skipIf(missing);

/** Call once at the top of a test file. */
export function shareBrowser() {
  if (missing) return;
  beforeAll(async () => {
    buildPanel();
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000 });

/** The test fails if the panel logs an error or sends a message that the host would refuse. */
export async function show(scene: Scene, options = {}) {
  const panel = await openPanel(browser, scene, options);
  const { page } = panel;
  onTestFinished(async () => {
    const faults = [...panel.faults];
    await page.close();
    expect(faults).toEqual([]);
  });
  return {
    ...panel,
    message: page.getByRole('textbox', { name: 'Message', exact: true }),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    /** Waits until the last request of this type has these fields. */
    asked: (request: { type: string; [field: string]: unknown }) =>
      eventually(() => expect(panel.requests(request.type).at(-1)).toMatchObject(request)),
  };
}
