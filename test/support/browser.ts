import { chromium } from 'playwright-core';
import which from 'which';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'chrome'];
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
const MISSING = 'Chromium was not found on PATH. Install it, for example with `apt-get install chromium`.';

const findChromium = () => PROGRAMS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

/** For `skipIf`. Says so where Chromium is missing; with CI=true that is an error. */
export function lacksChromium() {
  if (findChromium()) return false;
  if (process.env.CI === 'true') throw new Error(MISSING);
  process.stderr.write(`Skipping the browser tests. ${MISSING}\n`);
  return true;
}

/** A headless browser that can reach 127.0.0.1 and nothing else. */
export function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(MISSING);
  return chromium.launch({ executablePath, args: OFFLINE });
}
