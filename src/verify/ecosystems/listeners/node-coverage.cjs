// Asks V8 which parts of the watched files ran, and writes that down as the process or thread ends.
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { isMainThread, parentPort, threadId, workerData } = require('node:worker_threads');

// Tests put stand-ins in the place of these.
const { appendFileSync, readFileSync, realpathSync } = fs;
const { stringify } = JSON;

/** They run none of the project's code, and measuring would slow them. */
const TOOLS =
  /(^|[\\/])((p?npm|npx|yarn)(-cli|-[\d.]+)?|corepack|tsc|tsd|eslint|prettier|xo|standard|biome|cross-env|rimraf)(\.[cm]?js)?$/;

const log = path.join(__dirname, `coverage-${process.pid}-${threadId}.jsonl`);

function record(entry) {
  try {
    appendFileSync(log, `${stringify(entry)}\n`);
  } catch {
    // The check is over, and this process has outlived it.
  }
}

function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const fileOf = (url) =>
  attempt(() => (url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, '')));

/** The text of the script's source map, if it has one. */
function mapOf(file) {
  const [, link] = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(readFileSync(file, 'utf8'));
  return link.startsWith('data:')
    ? Buffer.from(link.slice(link.indexOf(',')), 'base64').toString()
    : readFileSync(path.resolve(path.dirname(file), decodeURIComponent(link)), 'utf8');
}

/** A process that is given an environment without the listener runs unseen. */
function noteUnseenChildren() {
  const children = require('node:child_process');
  const note = (options) => {
    const pairs = options?.envPairs ?? (options?.env && [`NODE_OPTIONS=${options.env.NODE_OPTIONS}`]);
    if (
      pairs &&
      !pairs.some((pair) => pair.includes(path.basename(__dirname)) && pair.startsWith('NODE_OPTIONS='))
    )
      record({ started: true });
  };
  const watchCalls = (owner, name) => {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, parameters) {
        for (const parameter of parameters) attempt(() => note(parameter));
        return Reflect.apply(original, self, parameters);
      },
    });
  };
  watchCalls(children.ChildProcess.prototype, 'spawn');
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) watchCalls(children, name);
}

function watch({ isVitestWorker }) {
  if (TOOLS.test(process.argv[1] ?? '') || process.execArgv.includes('--test')) return;
  // The threads of module hooks and of esbuild only compile, and are never told that they end.
  if (!isMainThread && (!parentPort || workerData?.esbuildVersion)) return;
  record({ started: true });
  // To take the counts is to reset them, which would falsify the project's own measurement.
  if (process.env.NODE_V8_COVERAGE || !process.features.inspector) return;
  const { Session } = require('node:inspector');
  const { post } = Session.prototype;
  const session = new Session();
  const ask = (method, parameters) => {
    let answer;
    post.call(session, method, parameters, (_error, result) => {
      answer = result;
    });
    return answer;
  };
  let isOurs = true;
  Session.prototype.post = function (method, ...rest) {
    if (/Coverage$/.test(method)) isOurs = false;
    return post.call(this, method, ...rest);
  };
  noteUnseenChildren();
  session.connect();
  ask('Profiler.enable');
  ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

  const watched = JSON.parse(readFileSync(path.join(__dirname, 'watched.json'), 'utf8'));
  const real = watched.map((file) => attempt(() => realpathSync(file)));
  const names = watched.map((file) => path.basename(file));
  const finish = () => {
    if (!isOurs) return;
    isOurs = false;
    for (const { url, scriptId, functions } of ask('Profiler.takePreciseCoverage').result) {
      const file = fileOf(url);
      if (
        !file ||
        !path.isAbsolute(file) ||
        /[\\/]node_modules[\\/]/.test(file) ||
        file.startsWith(__dirname)
      )
        continue;
      const isWatched = watched.includes(file) || real.includes(path.normalize(file));
      const map = isWatched ? undefined : attempt(() => mapOf(file));
      if (!isWatched && !names.some((name) => map?.includes(name))) record({ other: file, isMapped: !!map });
      else {
        ask('Debugger.enable');
        const source = ask('Debugger.getScriptSource', { scriptId }).scriptSource;
        record({ file, source, ranges: functions.flatMap(({ ranges }) => ranges) });
      }
    }
    ask('Debugger.disable');
    record({ ended: true });
  };
  // Last in line, since runners such as tape still run code in their own handlers.
  const { emit } = process;
  process.emit = function (event, ...rest) {
    const result = emit.call(this, event, ...rest);
    if (event === 'exit') attempt(finish);
    return result;
  };
  const { reallyExit } = process;
  process.reallyExit = function (code) {
    attempt(finish);
    return reallyExit.call(this, code);
  };
  if (isVitestWorker) beforeVitestKills(() => attempt(finish));
}

/** Vitest 4 waits for a worker's word that it has stopped. Older ones just send a signal. */
function beforeVitestKills(finish) {
  const [channel, method] = parentPort ? [parentPort, 'postMessage'] : [process, 'send'];
  const send = channel[method];
  if (!send) return;
  channel[method] = function (message, ...rest) {
    if (message?.__vitest_worker_response__ && message.type === 'stopped') finish();
    return send.call(this, message, ...rest);
  };
  if (parentPort || !/tinypool/.test(process.argv[1])) return;
  process.once('SIGTERM', () => {
    finish();
    process.kill(process.pid, 'SIGTERM');
  });
}

// Where it cannot be had, the record of a start without an end says so.
module.exports = { watch: (options) => attempt(() => watch(options)) };
