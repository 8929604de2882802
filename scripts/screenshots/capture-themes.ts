// Renews test/webview/vscode-themes.json from the `code-server` on PATH: the styles that VS Code gives every
// webview, and each theme's values for the variables that those styles and the built panel use.
// Run it with tsx after using a new `--vscode-*` variable.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../../test/support/browser';

const THEMES = {
  dark: { bodyClass: 'vscode-dark', colorScheme: 'dark', forcedColors: 'none', workbench: 'vs-dark' },
  light: { bodyClass: 'vscode-light', colorScheme: 'light', forcedColors: 'none', workbench: 'vs' },
  contrast: {
    bodyClass: 'vscode-high-contrast',
    colorScheme: 'dark',
    forcedColors: 'active',
    workbench: 'hc-black',
  },
} as const;
const SETTINGS = { 'window.autoDetectColorScheme': true, 'workbench.startupEditor': 'none' };
const WEBVIEW_HOST = 'vs/workbench/contrib/webview/browser/pre/index.html';

function startServer(home: string) {
  fs.mkdirSync(path.join(home, 'User'));
  fs.writeFileSync(path.join(home, 'User/settings.json'), JSON.stringify(SETTINGS));
  const flags =
    '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy';
  const server = spawn('code-server', ['--user-data-dir', home, ...flags.split(' ')], {
    env: { ...process.env, HOME: home, EXTENSIONS_GALLERY: '{}' },
    detached: true,
  });
  const url = new Promise<string>((resolve, reject) => {
    server.on('error', reject);
    server.stdout.on('data', (data) => {
      const address = /http:\/\/127\.0\.0\.1:\d+/.exec(String(data));
      if (address) resolve(address[0]);
    });
  });
  return { server, url };
}

async function capture(browser: Browser, url: string, theme: (typeof THEMES)[keyof typeof THEMES]) {
  const { colorScheme, forcedColors } = theme;
  const page = await browser.newPage({ colorScheme, forcedColors });
  await page.goto(url);
  // The workbench starts in stand-in colours, and names the theme's file in a class once that has loaded.
  const workbench = page.locator(`.monaco-workbench.${theme.workbench}[class*="theme-defaults"]`);
  await workbench.waitFor({ timeout: 120_000 });
  const host = await page.evaluate(
    `fetch(_VSCODE_FILE_ROOT + '${WEBVIEW_HOST}').then((reply) => reply.text())`,
  );
  const defaultStyles =
    /defaultStyles\.textContent = `([^`]*)`/.exec(String(host))?.[1]?.replace(/\s+/g, ' ') ?? '';
  const users = [
    defaultStyles,
    fs.readFileSync('dist/webview.css'),
    fs.readFileSync('dist/webview.js'),
  ].join();
  const names = [...new Set(users.match(/--vscode-[\w-]+/g))].sort();
  const values = await workbench.evaluate(
    (element, wanted) => wanted.map((name) => [name, getComputedStyle(element).getPropertyValue(name)]),
    names,
  );
  await page.close();
  return { defaultStyles, variables: Object.fromEntries(values.filter(([, value]) => value)) };
}

async function main() {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-themes-'));
  const browser = await launchChromium();
  const { server, url } = startServer(home);
  try {
    const snapshot = {
      source: 'Visual Studio Code (MIT licence, Microsoft Corporation)',
      defaultStyles: '',
      themes: {},
    };
    for (const [name, theme] of Object.entries(THEMES)) {
      const { defaultStyles, variables } = await capture(browser, await url, theme);
      snapshot.defaultStyles = defaultStyles;
      snapshot.themes[name] = { bodyClass: theme.bodyClass, variables };
    }
    fs.writeFileSync('test/webview/vscode-themes.json', `${JSON.stringify(snapshot, null, 2)}\n`);
  } finally {
    await browser.close();
    if (server.pid) {
      process.kill(-server.pid);
      await once(server, 'exit');
    }
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

main();
