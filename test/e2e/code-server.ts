import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import which from 'which';
import { killTree } from '../../src/platform/commands/process';

const ROOT = path.join(__dirname, '../..');
const MISSING =
  'VS Code was not found. Put code-server on PATH or name it in FREECODE_CODE_SERVER; conda-forge has a build.';
const FLAGS = [
  ...['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-update-check'],
  '--disable-getting-started-override',
];
const SETTINGS = {
  'workbench.colorTheme': 'Dark Modern',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'security.workspace.trust.startupPrompt': 'never',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'npm.fetchOnlinePackageInfo': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.enablePersistentSessions': false,
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off' },
  'files.autoSave': 'off',
};

const execute = promisify(execFile);
export const findCodeServer = () =>
  which.sync(process.env.FREECODE_CODE_SERVER || 'code-server', { nothrow: true });

/** For `skipIf`. Says so where VS Code is missing; with CI=true that is an error. */
export function lacksCodeServer() {
  if (findCodeServer()) return false;
  if (process.env.CI === 'true') throw new Error(MISSING);
  process.stderr.write(`Skipping the end-to-end tests. ${MISSING}\n`);
  return true;
}

function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

export async function packageFreeCode() {
  if (process.env.FREECODE_VSIX) return path.resolve(process.env.FREECODE_VSIX);
  await execute(process.execPath, ['scripts/package.mjs'], { cwd: ROOT });
  return path.join(ROOT, 'freecode.vsix');
}

async function packageProbe(folder) {
  const manifest = {
    name: 'probe',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.100.0' },
    main: 'probe.js',
    files: ['probe.js'],
    activationEvents: ['onStartupFinished'],
    contributes: { languageModelChatProviders: [{ vendor: 'probe', displayName: 'Probe' }] },
    enabledApiProposals: ['chatProvider'],
    capabilities: { untrustedWorkspaces: { supported: true } },
  };
  writeJson(path.join(folder, 'package.json'), manifest);
  const entryPoints = [path.join(__dirname, 'probe.ts')];
  await build({
    entryPoints,
    outdir: folder,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode'],
  });
  const packagePath = `${folder}.vsix`;
  await createVSIX({
    cwd: folder,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return packagePath;
}

/**
 * VS Code with the packaged extension installed, and the probe if `variables` names its PROBE_FILE.
 * It keeps all its state in `folder`, and inherits no key.
 */
export async function startCodeServer(folder, variables, settings = {}) {
  const program = findCodeServer();
  if (!program) throw new Error(MISSING);
  const inFolder = (name) => path.join(folder, name);
  writeJson(inFolder('data/User/settings.json'), { ...SETTINGS, ...settings });
  // The launcher runs the first Node on PATH, and ships the right one beside itself.
  const PATH = [path.dirname(program), process.env.PATH].join(path.delimiter);
  const env = {
    PATH,
    HOME: folder,
    EXTENSIONS_GALLERY: '{}',
    npm_config_update_notifier: 'false',
    ...variables,
  };
  const places = [
    ...['--user-data-dir', inFolder('data'), '--extensions-dir', inFolder('extensions')],
    ...['--config', inFolder('config.yaml')],
  ];
  const probe = variables.PROBE_FILE ? [packageProbe(inFolder('probe'))] : [];
  const packages = await Promise.all([packageFreeCode(), ...probe]);
  await execute(program, [...places, ...packages.flatMap((file) => ['--install-extension', file])], { env });

  const server = spawn(program, [...places, ...FLAGS], { env, detached: true });
  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    once(server, 'exit').then(() => reject(new Error(`code-server ended:\n${output}`)), reject);
  });
  return { url, close: () => killTree(server) };
}
