import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { withNewTests } from '../../src/verify/ecosystems/cargo/inline-tests';
import { tempFolder, writeFiles } from '../support/project';
import { copyOf, having, probeRun } from './ecosystem-support';

const SLOW = { timeout: 400_000 };
const seconds = 300;
/** They fetch their plugins and JUnit. */
const withMavenCentral = (program) => (process.env.FREECODE_TEST_JVM ? having(program) : test.skip);

const rubyTest = (name, body) => `require 'minitest/autorun'\nclass ${name} < Minitest::Test\n${body}\nend\n`;
const MINITEST = {
  'test/sum_test.rb': rubyTest(
    'SumTest',
    'def test_adds; assert_equal 3, 2; end\ndef test_zero; end\ndef test_later; skip; end',
  ),
  'test/other_test.rb': rubyTest('OtherTest', 'def test_other; end'),
};
const phpTest = (name, body) =>
  `<?php\nnamespace App;\nclass ${name} extends \\PHPUnit\\Framework\\TestCase {\n${body}\n}\n`;
const javaTest = (name, body) => `package calc;\nimport org.junit.*;\npublic class ${name} {\n${body}\n}\n`;
const JAVA = {
  'src/test/java/calc/SumTest.java': javaTest(
    'SumTest',
    '@Test public void adds() { System.out.println("<testcase name=\'x\'/>"); Assert.fail("<a>"); }\n@Test public void zero() {}\n@Ignore @Test public void later() {}',
  ),
  'src/test/java/calc/OtherTest.java': javaTest('OtherTest', '@Test public void other() {}'),
};
const pom = (name, more = '') => `<project><modelVersion>4.0.0</modelVersion>
  <groupId>calc</groupId><artifactId>${name}</artifactId><version>1</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
  ${more}</project>`;
const GRADLE_BUILD = `plugins { id 'java' }
  dependencies { testImplementation fileTree(System.getProperty('user.home') + '/.m2/repository') {
    include 'junit/junit/4.13.2/*.jar', 'org/hamcrest/hamcrest-core/1.3/*.jar' } }`;
const CARGO = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"';

/** Each has a file with a test that fails, one that passes and one that is skipped, and another file that passes. */
const PROJECTS = [
  {
    runner: 'cargo',
    files: {
      'Cargo.toml': CARGO,
      'src/lib.rs':
        '#[test] fn adds() { assert_eq!(2, 3) }\n#[test] fn zero() {}\n#[test] #[ignore] fn later() {}',
      'tests/other.rs': '#[test] fn other() {}',
    },
    names: ['src/lib.rs', 'adds', 'zero'],
  },
  {
    runner: 'bun',
    files: {
      'sum.test.ts': `import { describe, expect, test } from 'bun:test';
        describe('sum', () => { test('adds', () => expect(2).toBe(3)); test('zero', () => {}); test.skip('later', () => {}); });`,
      'other.test.ts': "import { test } from 'bun:test';\ntest('other', () => {});",
    },
    names: ['sum.test.ts', 'sum.test.ts > sum > adds', 'sum.test.ts > sum > zero'],
    broken: "import './missing';",
  },
  {
    runner: 'deno',
    files: {
      'deno.json': '{ "tasks": { "test": "deno test --allow-read" } }',
      'sum_test.ts': `Deno.test('adds', () => { console.log('a ...'); throw new Error('no'); });
        Deno.test('zero', () => { Deno.statSync('.'); });\nDeno.test.ignore('later', () => {});`,
      'other_test.ts': "Deno.test('other', () => {});",
    },
    names: ['sum_test.ts', 'sum_test.ts > adds', 'sum_test.ts > zero'],
    broken: "import './missing.ts';",
  },
  {
    runner: 'rake',
    files: {
      ...MINITEST,
      Rakefile: "require 'rake/testtask'\nRake::TestTask.new(:test) { |t| t.pattern = 'test/*_test.rb' }",
    },
    names: ['test/sum_test.rb', 'SumTest#test_adds', 'SumTest#test_zero'],
    broken: "require_relative 'missing'",
  },
  { runner: 'ruby', files: MINITEST, names: ['test/sum_test.rb', 'SumTest#test_adds', 'SumTest#test_zero'] },
  {
    runner: 'rspec',
    files: {
      'spec/sum_spec.rb':
        "RSpec.describe('sum') { it('adds \"é\"') { expect(2).to eq 3 }; it('keeps zero') {}; xit('later') {} }",
      'spec/other_spec.rb': "RSpec.describe('other') { it('works') {} }",
    },
    names: ['spec/sum_spec.rb', 'sum adds "é"', 'sum keeps zero'],
    broken: "require_relative 'missing'",
  },
  {
    runner: 'phpunit',
    files: {
      'tests/SumTest.php': phpTest(
        'SumTest',
        'function testAdds() { $this->assertSame(3, 2); }\nfunction testZero() { $this->assertTrue(true); }\nfunction testLater() { $this->markTestSkipped(); }',
      ),
      'tests/OtherTest.php': phpTest('OtherTest', 'function testOther() { $this->assertTrue(true); }'),
    },
    names: ['tests/SumTest.php', 'App\\SumTest::testAdds', 'App\\SumTest::testZero'],
    broken: '<?php class {',
  },
  {
    runner: 'mvn',
    using: withMavenCentral,
    files: { ...JAVA, 'pom.xml': pom('calc') },
    names: ['src/test/java/calc/SumTest.java', 'calc.SumTest.adds', 'calc.SumTest.zero'],
    broken: 'class {',
  },
  {
    runner: 'gradle',
    using: withMavenCentral,
    files: {
      ...JAVA,
      'build.gradle': GRADLE_BUILD,
      'settings.gradle': '',
      'gradle.properties': 'org.gradle.daemon=false',
    },
    names: ['src/test/java/calc/SumTest.java', 'SumTest > adds', 'SumTest > zero'],
  },
];

for (const { runner, using = having, files, names, broken } of PROJECTS) {
  const [file, failure, pass] = names;

  using(runner)(`${runner} names a test alike in the whole run, and narrowed in a copy`, SLOW, async () => {
    const folder = tempFolder(files);
    const cwd = copyOf(folder);
    const found = { outcome: 'failed', failures: [failure], files: { [failure]: file } };
    const whole = await probeRun(folder, { seconds });
    expect(whole, whole.output).toMatchObject({ ...found, ran: 3, passes: expect.arrayContaining([pass]) });
    const narrowed = await probeRun(folder, { tests: [file], cwd, seconds });
    expect(narrowed, narrowed.output).toMatchObject({ ...found, ran: 2, passes: [pass] });
  });

  if (broken)
    using(runner)(`${runner} names a file that does not load alike in a copy`, SLOW, async () => {
      const folder = tempFolder({ ...files, [file]: broken });
      const cwd = copyOf(folder);
      const { failures, output } = await probeRun(folder, { seconds });
      expect(new Set(failures.map((name) => name.slice(0, 7))), output).toEqual(new Set(['error: ']));
      expect((await probeRun(folder, { cwd, seconds })).failures).toEqual(failures);
    });
}

withMavenCentral('mvn')('Maven goes on after a module that fails', SLOW, async () => {
  const folder = tempFolder({
    'pom.xml': pom(
      'all',
      '<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>',
    ),
    'a/pom.xml': pom('a'),
    'a/src/test/java/calc/ATest.java': javaTest('ATest', '@Test public void a() { Assert.fail(); }'),
    'b/pom.xml': pom('b'),
    'b/src/test/java/calc/BTest.java': javaTest('BTest', '@Test public void b() { Assert.fail(); }'),
  });
  expect((await probeRun(folder, { seconds })).failures).toEqual(['calc.ATest.a', 'calc.BTest.b']);
  const tests = ['b/src/test/java/calc/BTest.java'];
  expect((await probeRun(folder, { tests, seconds })).failures).toEqual(['calc.BTest.b']);
  writeFiles(folder, { [tests[0]]: javaTest('BTest', '@Test public void b() { System.exit(0); }') });
  expect(await probeRun(folder, { tests, seconds })).toMatchObject({ outcome: 'failed' });
});

having('cmake')(
  'CMake is configured, built and tested, and leaves nothing in the project',
  SLOW,
  async () => {
    const folder = tempFolder({
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)\nproject(calc NONE)\noption(CALC_BUILD_TESTS "" OFF)\nenable_testing()
      if(CALC_BUILD_TESTS)\nadd_test(NAME adds COMMAND \${CMAKE_COMMAND} -E false)\nadd_test(NAME zero COMMAND \${CMAKE_COMMAND} -E true)\nendif()`,
    });
    const found = { failures: ['adds'], passes: ['zero'], ran: 2 };
    expect(await probeRun(folder)).toMatchObject(found);
    expect(fs.readdirSync(folder)).toEqual(['CMakeLists.txt']);
    const cwd = copyOf(folder);
    execFileSync('cmake', ['-B', 'build', '-DCALC_BUILD_TESTS=ON'], { cwd: folder });
    expect(await probeRun(folder, { cwd })).toMatchObject({
      ...found,
      command: expect.stringContaining('-B build'),
    });
  },
);

test("Rust's old code is given the new tests", () => {
  const code = (body) => `use std::fmt::{self, Debug};\n/// Not a #[test].\nfn a<'a>() -> char { ${body} }\n`;
  const tests = (body) => `\n// Tests.\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { ${body} }\n}\n`;
  const [before, after] = [code("'}'") + tests(''), code("'{'") + tests('assert_eq!(r#""}"#, "\\"}");')];
  const loose = '\n#[should_panic]\n#[tokio::test]\nasync fn u() {}\n';
  const words = (text) => text.split(/\s+/).join(' ');
  expect(words(withNewTests('a.rs', before, `${after}${loose}fn b() {}\n`))).toBe(
    words(code("'}'") + tests('assert_eq!(r#""}"#, "\\"}");') + loose),
  );
  expect(withNewTests('a.rs', before, code("'x'") + tests(''))).toBeUndefined();
  expect(withNewTests('a.rs', code('1'), code('2') + tests('')).replaceAll('\n', '')).toBe(
    (code('1') + tests('')).replaceAll('\n', ''),
  );
});
