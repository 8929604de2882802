// Loaded into every Node process of a check, from the folder in which it leaves its records.
const fs = require('node:fs');
const path = require('node:path');
const { isMainThread } = require('node:worker_threads');

/** Set once a runner reports, so that the runners which its tests start do not. */
const RUNNER = `FREECODE_RUNNER_${path.basename(__dirname).replace(/\W/g, '_')}`;

// Tests put stand-ins in the place of these.
const { openSync, writeSync } = fs;
const { stringify } = JSON;
let results;

function record(entry) {
  try {
    results ??= openSync(path.join(__dirname, 'results.jsonl'), 'a');
    writeSync(results, `${stringify(entry)}\n`);
  } catch {
    // The runner's own count shows a failure that was lost.
  }
}

const relative = (file) => path.relative(process.cwd(), file).replaceAll(path.sep, '/');
const firstLine = (text) => {
  const lines = require('node:util').stripVTControlCharacters(String(text)).split('\n');
  return lines.find((line) => /\w/.test(line) && !line.includes('Test suite failed to run')) ?? '';
};

class JestReporter {
  onRunStart() {
    record({ started: 'jest' });
  }

  onTestResult(_test, { testFilePath: file, testResults, testExecError, failureMessage }) {
    for (const { ancestorTitles, title, status } of testResults) {
      const test = [relative(file), ...ancestorTitles, title].join(' › ');
      if (status === 'passed' || status === 'failed') record({ test, file, passed: status === 'passed' });
    }
    if (testExecError) record({ broken: relative(file), file, message: firstLine(failureMessage) });
  }

  onRunComplete(_contexts, { numFailedTests }) {
    record({ ended: numFailedTests });
  }
}

class VitestReporter {
  told = new Set();
  hasEnded = false;

  onInit() {
    record({ started: 'vitest' });
  }

  onTestModuleEnd({ task }) {
    if (task) this.tell(task);
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  /** Vitest 2 and older call only this. */
  onFinished(files = [], errors = []) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const file of files) this.tell(file);
    for (const error of errors) record({ broken: 'unhandled', message: firstLine(error?.message) });
    record({ ended: 0 });
  }

  tell(module) {
    if (this.told.has(module.id)) return;
    this.told.add(module.id);
    const file = module.filepath;
    const visit = ({ tasks, result }, test) => {
      const [error] = result?.errors ?? [];
      if (tasks && error)
        record({ broken: test, file, message: firstLine(`${error.name}: ${error.message}`) });
      if (!tasks && /^(pass|fail)$/.test(result?.state))
        record({ test, file, passed: result.state === 'pass' });
      for (const task of tasks ?? []) visit(task, `${test} > ${task.name}`);
    };
    visit(module, (module.projectName ? `|${module.projectName}| ` : '') + module.name);
  }
}

/** Also has the runner go on after a failure, since an old one would hide the new ones. */
function addArguments(...words) {
  const bail = process.argv.findIndex((word) => /^(-b|--bail(=.*)?)$/.test(word));
  if (bail > 0) process.argv.splice(bail, /^\d+$/.test(process.argv[bail + 1]) ? 2 : 1);
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, '--bail=0', ...words);
}

const hasOption = (name) => process.argv.some((word) => word.split('=')[0] === name);

function listenToJest() {
  process.env[RUNNER] = 'jest';
  const reporters = [...(hasOption('--reporters') ? [] : ['default']), __filename];
  addArguments(...reporters.map((reporter) => `--reporters=${reporter}`));
}

function listenToVitest() {
  process.env[RUNNER] = 'vitest';
  const reporters = [
    ...(hasOption('--reporter') ? [] : ['default']),
    path.join(__dirname, 'vitest-reporter.mjs'),
  ];
  addArguments(...reporters.map((reporter) => `--reporter=${reporter}`));
}

/** Mocha takes one reporter, which stays the project's. Its runner is known by the first event that it emits. */
function listenToMocha() {
  const { prototype } = require('node:events');
  const { emit } = prototype;
  prototype.emit = function watchful(event, ...rest) {
    if (event === 'start' && !process.env[RUNNER] && this.suite && this.runSuite) {
      if (prototype.emit === watchful) prototype.emit = emit;
      followMocha(this);
    }
    return emit.call(this, event, ...rest);
  };
}

function followMocha(runner) {
  const tell = (passed) => (test) => {
    const titles = test.parent && test.titlePath ? test.titlePath() : [test.title];
    record({ test: titles.join(' > '), file: test.file ?? test.parent?.file, passed });
  };
  process.env[RUNNER] = 'mocha';
  record({ started: 'mocha' });
  runner.on('suite', (suite) => suite.bail?.(false));
  runner.on('pass', tell(true)).on('fail', tell(false));
  runner.once('end', () => record({ ended: runner.failures }));
}

function listen(program) {
  const main = fs.realpathSync(program).replaceAll(path.sep, '/');
  const [, name] = /\/node_modules\/((?!.*\/node_modules\/).*)$/.exec(main) ?? [];
  if (/^mocha\/(bin|lib\/cli)\//.test(name)) listenToMocha();
  else if (/^(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/.test(name)) listenToJest();
  else if (name === 'vitest/vitest.mjs') listenToVitest();
}

// Jest takes the module for its reporter.
module.exports = Object.assign(JestReporter, { VitestReporter });

// Jest may load this file again.
if (!process[Symbol.for(__filename)]) {
  process[Symbol.for(__filename)] = true;
  const coverage = path.join(__dirname, 'node-coverage.cjs');
  if (fs.existsSync(coverage)) require(coverage).watch({ isVitestWorker: process.env[RUNNER] === 'vitest' });
  const [, program = ''] = process.argv;
  if (isMainThread && !process.env[RUNNER] && fs.existsSync(program)) listen(program);
}
