import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { lacksChromium, launchChromium } from '../support/browser';
import { buildPanel, openPanel, type Scene } from './stand-in-host';

const missing = lacksChromium();
let browser: Browser;
let panel: Awaited<ReturnType<typeof openPanel>>;

export const browserTest = test.skipIf(missing);

/** Call once at the top of a test file. Its tests share one page, which is loaded anew for each. */
export function sharePage(size = {}) {
  if (missing) return;
  beforeAll(async () => {
    buildPanel();
    browser = await launchChromium();
    panel = await openPanel(browser, { state: { kind: 'starting' } }, size);
  });
  afterAll(() => browser?.close());
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

/** The test fails if the panel logs an error or sends a message that the host would refuse. */
export async function show(scene: Scene) {
  await panel.restart(scene);
  const { page } = panel;
  onTestFinished(() => expect(panel.faults.splice(0)).toEqual([]));
  return {
    ...panel,
    message: page.getByRole('textbox', { name: 'Message', exact: true }),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    /** Waits until the last request of this type has these fields. */
    asked: (request: { type: string; [field: string]: unknown }) =>
      eventually(() => expect(panel.requests(request.type).at(-1)).toMatchObject(request)),
  };
}
