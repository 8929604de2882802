import { spawn } from 'node:child_process';
import path from 'node:path';

export const CLI = path.resolve(__dirname, '../../dist/cli.js');

export const providerToml = (endpoint, more = '') =>
  `[[providers]]\nid = "free"\nkind = "apifreellm"\nendpoint = "${endpoint}"\ncooldownSeconds = 0\n${more}\n`;

/** Node reads a machine's extra certificates at every start, which doubles its time. Nothing here uses TLS. */
export const cliEnvironment = (home) => ({
  ...process.env,
  FREECODE_HOME: home,
  APIFREELLM_API_KEY: 'apf_test_key_0123456789',
  NO_COLOR: '1',
  NODE_EXTRA_CA_CERTS: undefined,
});

/** Starts the built CLI. `finished` gives its exit code, its output, and the events of `--json`. */
export function startCli(args, { home, cwd, input = '', env = {}, cli = CLI }) {
  const child = spawn(process.execPath, [cli, ...args], { cwd, env: { ...cliEnvironment(home), ...env } });
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (stderr += chunk));
  child.stdin.on('error', () => {}).end(input);
  const finished = new Promise<number | null>((resolve) => child.on('close', resolve)).then((code) => {
    const lines = args.includes('--json') ? stdout.split('\n').slice(0, -1) : [];
    const events = lines.map((line) => JSON.parse(line));
    return { code, stdout, stderr, events, result: events.at(-1) };
  });
  return { child, finished };
}
