import { emptyReport, type Reader, type Report } from '../../checks/report';
import { textAt } from './records';

export type Attributes = Record<string, string | undefined>;

/** The elements of this name, each with the names of those directly inside it. */
export async function elementsIn(
  file: string,
  name: string,
): Promise<{ attributes: Attributes; holds: string[] }[]> {
  const { parse } = await import('node-html-parser');
  // What the tests printed may look like markup.
  const root = parse((await textAt(file)).replace(/<!\[CDATA\[[\s\S]*?\]\]>/g, ''));
  return root.querySelectorAll(name).map((element) => ({
    attributes: element.attributes,
    holds: element.children.map(({ rawTagName }) => rawTagName),
  }));
}

/** JUnit XML in the place of `reader`. Undefined if the files hold no test, as when the runner did not get that far. */
export async function junitReport(
  files: string[],
  reader: Reader,
  describe: (testcase: Attributes) => { name: string; file?: string },
): Promise<Report | undefined> {
  const report = emptyReport();
  let cases = 0;
  for (const source of files) {
    for (const { attributes, holds } of await elementsIn(source, 'testcase')) {
      const { name, file } = describe(attributes);
      cases++;
      if (holds.includes('failure') || holds.includes('error')) {
        report.failures.push(name);
        if (file) report.files[name] = file;
      } else if (!holds.includes('skipped')) report.passes.push(name);
    }
  }
  const ran = report.failures.length + report.passes.length;
  return cases > 0 ? { ...report, ran, replaces: [reader] } : undefined;
}
