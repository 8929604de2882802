// Usage: npm run screenshots [-- STATE...]
// Takes each state of the panel in each theme and width into .cache/screenshots, with a contact sheet for each state.
import fs from 'node:fs';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../test/support/browser';
import { SCENES, settle } from '../test/webview/scenes';
import { buildPanel, openPanel, THEMES } from '../test/webview/stand-in-host';

const FOLDER = '.cache/screenshots';
const WIDTHS = [260, 500];
const HEIGHT = 680;
/** The states that the README shows, side by side. */
const SHOWCASE = ['approval', 'cooldown', 'verified'];

async function compose(browser: Browser, images: Buffer[], width: number, file: string) {
  const page = await browser.newPage({ viewport: { width, height: 100 } });
  const tags = images.map((image) => `<img src="data:image/png;base64,${image.toString('base64')}">`);
  await page.setContent(`<body style="margin:0;display:flex;flex-wrap:wrap;gap:8px">${tags.join('')}`);
  await page.screenshot({ path: file, fullPage: true, omitBackground: true });
  await page.close();
}

async function shoot(browser: Browser, name: string) {
  const { page, setTheme, faults } = await openPanel(browser, SCENES[name], { height: HEIGHT });
  await settle(page, name);
  await page.mouse.move(0, 0);
  const images: Buffer[] = [];
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: HEIGHT });
    for (const theme of THEMES) {
      await setTheme(theme);
      images.push(
        await page.screenshot({ animations: 'disabled', path: `${FOLDER}/${name}-${theme}-${width}.png` }),
      );
    }
  }
  await page.close();
  if (faults.length > 0) throw new Error(`${name}: ${faults.join('\n')}`);
  const sheetWidth = WIDTHS.reduce((sum, width) => sum + THEMES.length * (width + 8), -8);
  await compose(browser, images, sheetWidth, `${FOLDER}/sheets/${name}.png`);
}

async function showcase(browser: Browser) {
  const images: Buffer[] = [];
  for (const name of SHOWCASE) {
    const { page } = await openPanel(browser, SCENES[name], { width: 380, height: 760, scale: 2 });
    await settle(page, name);
    await page.getByRole('button', { name: /^Prompt budget \d/ }).waitFor();
    images.push(await page.screenshot());
    await page.close();
  }
  await compose(browser, images, SHOWCASE.length * (760 + 8) - 8, `${FOLDER}/panel.png`);
}

async function main(chosen: string[]) {
  const unknown = chosen.find((name) => !Object.hasOwn(SCENES, name));
  if (unknown)
    throw new Error(`There is no state "${unknown}". The states: ${Object.keys(SCENES).join(', ')}.`);
  buildPanel();
  fs.mkdirSync(`${FOLDER}/sheets`, { recursive: true });
  const browser = await launchChromium();
  try {
    for (const name of chosen.length > 0 ? chosen : Object.keys(SCENES)) await shoot(browser, name);
    if (chosen.length === 0) await showcase(browser);
  } finally {
    await browser.close();
  }
  console.log(`Wrote ${FOLDER}`);
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
