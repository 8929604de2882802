import { escapeRegExp } from '../../../platform/regexp';
import { asOperand, namedBy, valuesOf } from '../shared/command-line';
import { settingIn } from '../shared/settings-text';

export interface Invocation {
  options: string[][];
  operands: string[];
  /** The text of the runner's configuration. */
  settings: string;
  /** Of the installed runner. */
  majorVersion: number;
}

/** What it takes to tell one runner which files to run. */
export interface Runner {
  /** The words that start it. */
  program: RegExp;
  /** The options that take a value. */
  valued: RegExp;
  /** The options to leave out: they choose files, stop early, judge coverage or hide results. */
  dropped: RegExp;
  /** Its configuration files, and its key in package.json. */
  settings?: [files: RegExp, key: string];
  /** Whether it loads a file. Where its configuration has the last word, this may say yes too often. */
  loads(invocation: Invocation): (file: string) => boolean;
  /** Its files share one process, so one that has no tests may set up the others. */
  sharesProcess?: true;
  /** The arguments for these files. `kept` are the options that were not dropped. */
  narrow(files: string[], kept: string[], invocation: Invocation): string[];
}

export const TEST_NAME = /[._-](test|spec)\.[cm]?[jt]sx?$/;
const BY_CONVENTION = /(^|\/)(__tests__|tests?)\/|(^|\/)(test(-[^/]*)?|[^/]*[._-](test|spec))\.\w+$/;
export const AS_NODE_FINDS = /(^|\/)test\/|(^|\/)(test(-[^/]*)?|[^/]*[._-]test)\.\w+$/;
const NEVER = /$^/;

const filesLast = (files: string[], kept: string[]) => [...kept, ...files.map(asOperand)];
const either = (patterns: string[], fallback: RegExp) =>
  patterns.length > 0 ? namedBy(patterns) : (file: string) => fallback.test(file);

function asPattern(source: string): RegExp {
  try {
    return new RegExp(source, 'i');
  } catch {
    return new RegExp(escapeRegExp(source), 'i');
  }
}

const matchesOne = (sources: string[], file: string) =>
  sources.some((source) => asPattern(source.replace(/^(<rootDir>|\.)\//, '/')).test(`/${file}`));

const jest: Runner = {
  program: /^(jest|(react-scripts|craco) test)$/,
  valued:
    /^(-[ctw]|--(config|env|maxWorkers|rootDir|testEnvironment|testNamePattern|testPathPatterns?|testRegex|testMatch|testTimeout|testPathIgnorePatterns|selectProjects|projects|roots|reporters|collectCoverageFrom|coverageDirectory|shard))$/,
  dropped:
    /^(-[bo]|--(bail|coverage|collect-?[cC]overage|testPathPatterns?|runTestsByPath|onlyChanged|shard))$/,
  settings: [/^jest\.config\.\w+$/, 'jest'],
  loads({ operands, options, settings }) {
    const filters = [...operands, ...valuesOf(options, /^--testPathPatterns?$/)];
    const globs = settingIn(settings, 'testMatch').filter((glob) => !glob.startsWith('!'));
    const isListed = namedBy(globs.map((glob) => glob.replace('<rootDir>', '**')));
    const patterns = settingIn(settings, 'testRegex');
    const isTest = (file: string) =>
      globs.length + patterns.length > 0
        ? isListed(file) || matchesOne(patterns, file) || TEST_NAME.test(file)
        : BY_CONVENTION.test(file);
    const ignored = /\bprojects\b/.test(settings) ? [] : settingIn(settings, 'testPathIgnorePatterns');
    return (file) =>
      isTest(file) && !matchesOne(ignored, file) && (!filters.length || matchesOne(filters, file));
  },
  // The files come first, since an option that takes a list would take them too.
  narrow: (files, kept) => ['--runTestsByPath', ...files.map(asOperand), ...kept, '--coverage=false'],
};

const vitest: Runner = {
  program: /^vitest( run)?$/,
  valued:
    /^(-[crt]|--(config|root|dir|project|environment|pool|mode|reporter|exclude|testNamePattern|bail|shard))$/,
  dropped: /^--(run|bail|coverage(\..*)?|changed|shard|ui)$/,
  settings: [/^vite(st)?\.config\.\w+$/, 'vitest'],
  loads({ operands, settings }) {
    // The same key lists the sources whose coverage is measured.
    const isListed = namedBy(settingIn(settings, 'include').filter((glob) => /test|spec/.test(glob)));
    return (file) =>
      (TEST_NAME.test(file) || isListed(file)) &&
      (operands.length === 0 || operands.some((filter) => `./${file}`.includes(filter)));
  },
  narrow: (files, kept) => ['--run', '--coverage.enabled=false', ...files.map(asOperand), ...kept],
};

const mochaSpecs = ({ settings }: Invocation) => settingIn(settings, 'spec');

const mocha: Runner = {
  program: /^(_?mocha|ts-mocha)$/,
  valued:
    /^(-[rRtusgfOjn]|--(require|reporter(-options?)?|timeout|ui|slow|f?grep|file|ignore|exclude|extension|config|package|opts|compilers|globals?|retries|jobs|spec|loader|import|node-option|project))$/,
  dropped: /^(-b|--(bail|spec))$/,
  settings: [/^(\.mocharc\.\w+|test\/mocha\.opts)$/, 'mocha'],
  sharesProcess: true,
  loads(invocation) {
    const { operands, options, settings } = invocation;
    const given = [...operands, ...valuesOf(options, /^--spec$/), ...mochaSpecs(invocation)];
    const isRecursive = /recursive(?!\W*false)/.test([settings, ...options.flat()].join(' '));
    const specs = (given.length > 0 ? given : ['test']).map((spec) => spec.replace(/^\.\/|\/$/g, ''));
    const [isBelow, isFolder] = [namedBy(specs), (spec: string) => !/[*{]|\.\w+$/.test(spec)];
    const isNamed = namedBy(specs.flatMap((spec) => (isFolder(spec) ? [`${spec}/*.*`, `${spec}.js`] : spec)));
    const ignored = [
      ...valuesOf(options, /^--(ignore|exclude)$/),
      ...settingIn(settings, '(?:ignore|exclude)'),
    ];
    const isIgnored = namedBy(ignored);
    return (file) => !isIgnored(file) && (isNamed(file) || (isRecursive && isBelow(file)));
  },
  narrow(files, kept, invocation) {
    if (mochaSpecs(invocation).length === 0) return filesLast(files, kept);
    // Mocha adds the files that it is given to those of its configuration, and can only be told to ignore the rest.
    const spellings = files.flatMap((file) => [file, `./${file}`, `**/${file}`]);
    const isPlain = files.every((file) => /^[\w ./@-]+$/.test(file));
    const given = files.filter((file) => !namedBy(mochaSpecs(invocation))(file));
    return filesLast(given, [...kept, ...(isPlain ? [`--ignore=!{${spellings.join(',')}}`] : [])]);
  },
};

const nodeTest: Runner = {
  program: /^(node|tsx) --test$/,
  valued:
    /^(-[rC]|--(require|import|(experimental-)?loader|conditions|env-file|test-(reporter(-destination)?|name-pattern|skip-pattern|concurrency|timeout|shard)))$/,
  dropped: /^--(experimental-test-coverage|test-(coverage-.*|reporter(-destination)?|shard))$/,
  loads: ({ operands }) => either(operands, AS_NODE_FINDS),
  narrow: filesLast,
};

const borp: Runner = {
  program: /^borp$/,
  valued:
    /^(-[cirtpX]|--(concurrency|ignore|reporter|timeout|pattern|coverage-exclude|lines|branches|functions|statements))$/,
  dropped: /^(-[Cpr]|--(coverage|check-coverage|pattern|reporter|lines|branches|functions|statements))$/,
  loads: ({ operands, options }) =>
    either([...operands, ...valuesOf(options, /^(-p|--pattern)$/)], /\.test\.\w+$/),
  narrow: filesLast,
};

const ava: Runner = {
  program: /^ava$/,
  valued: /^(-[cmT]|--(config|concurrency|match|timeout|node-arguments))$/,
  dropped: /^--fail-fast$/,
  settings: [/^ava\.config\.\w+$/, 'ava'],
  loads({ operands, settings }) {
    const globs = operands.length > 0 ? operands : settingIn(settings, 'files');
    const isListed = either(
      globs.filter((glob) => !glob.startsWith('!')),
      BY_CONVENTION,
    );
    const isExcluded = namedBy(globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : [])));
    return (file) =>
      isListed(file) && !isExcluded(file) && !/(^|\/)(_(?!_tests__)|(fixture|helper)s?\/)/.test(file);
  },
  narrow: filesLast,
};

const tap: Runner = {
  program: /^tap( run)?$/,
  valued:
    /^(-[Rtjg]|--(reporter|timeout|jobs|grep|node-arg|test-arg|before|after|rcfile|coverage-report|lines|branches|functions|statements))$/,
  dropped:
    /^(-[Rb].*|--(reporter|bail|100|cov|(no-|check-|no-check-|disable-|show-full-)?coverage.*|lines|branches|functions|statements))$/,
  settings: [/^\.taprc$/, 'tap'],
  loads: ({ operands, settings }) =>
    either(operands.length > 0 ? operands : settingIn(settings, 'files'), BY_CONVENTION),
  narrow(files, kept, { majorVersion }) {
    const unmeasured =
      majorVersion >= 18 ? ['--disable-coverage', '--allow-empty-coverage'] : ['--no-coverage'];
    return filesLast(files, [...kept, '--reporter=tap', ...unmeasured]);
  },
};

const tape: Runner = {
  program: /^(tape|qunit)$/,
  valued: /^(-[rif]|--(require|ignore(-pattern)?|filter|reporter))$/,
  dropped: NEVER,
  sharesProcess: true,
  loads: ({ operands }) => either(operands, /^test\//),
  narrow: filesLast,
};

const uvu: Runner = {
  program: /^uvu$/,
  valued: /^(-[riC]|--(require|ignore|cwd))$/,
  dropped: /^(-b|--bail)$/,
  loads({ operands: [folder, pattern], options }) {
    const ignored = valuesOf(options, /^(-i|--ignore)$/);
    const isInside = either(folder ? [folder] : [], BY_CONVENTION);
    return (file) =>
      isInside(file) && !matchesOne(ignored, file) && (!pattern || matchesOne([pattern], file));
  },
  // It takes a folder and a pattern for the names of its files.
  narrow(files, kept, { operands: [folder = '.'] }) {
    const names = files.map((file) => escapeRegExp(file.slice(file.lastIndexOf('/') + 1)));
    return [folder, `^(${names.join('|')})$`, ...kept];
  },
};

/** A file that runs its own tests. */
const script: Runner = {
  program: /^(node|tsx|ts-node)$/,
  valued: nodeTest.valued,
  dropped: NEVER,
  loads: ({ operands }) => namedBy(operands.slice(0, 1).flatMap((file) => [file, `${file}.js`])),
  narrow: (_files, kept, { operands }) => [...kept, ...operands],
};

export const RUNNERS = [jest, vitest, mocha, nodeTest, borp, ava, tap, tape, uvu, script];
