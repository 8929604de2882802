import type { XmlElement } from '@rgrove/parse-xml';
import { emptyReport, type Reader, type Report } from '../../checks/report';
import { textAt } from './records';

export type Attributes = Record<string, string | undefined>;

/** The elements of this name, each with the names of those directly inside it. None if a file is not whole. */
export async function elementsIn(
  files: string[],
  name: string,
): Promise<{ attributes: Attributes; holds: string[] }[]> {
  const { parseXml } = await import('@rgrove/parse-xml');
  const inside = ({ children }: Pick<XmlElement, 'children'>) =>
    children.filter((child) => 'attributes' in child);
  const named = (element: XmlElement): XmlElement[] =>
    element.name === name ? [element] : inside(element).flatMap(named);
  const found: XmlElement[][] = [];
  for (const file of files) {
    try {
      // Runners write what a test printed as it is, with characters that XML forbids.
      const text = (await textAt(file)).replace(/(?![\t\r\n])\p{Cc}|&#(x1?[\da-f]|[12]?\d|3[01]);/giu, ' ');
      const { root } = parseXml(text);
      if (root) found.push(named(root));
    } catch {
      return [];
    }
  }
  return found.flat().map((element) => ({
    attributes: element.attributes,
    holds: inside(element).map((child) => child.name),
  }));
}

/** JUnit XML in the place of `reader`. Undefined if the files hold no test, as when the runner did not get that far. */
export async function junitReport(
  files: string[],
  reader: Reader,
  describe: (testcase: Attributes) => { name: string; file?: string },
): Promise<Report | undefined> {
  const report = emptyReport();
  const cases = await elementsIn(files, 'testcase');
  for (const { attributes, holds } of cases) {
    const { name, file } = describe(attributes);
    if (holds.includes('failure') || holds.includes('error')) {
      report.failures.push(name);
      if (file) report.files[name] = file;
    } else if (!holds.includes('skipped')) report.passes.push(name);
  }
  const ran = report.failures.length + report.passes.length;
  return cases.length > 0 ? { ...report, ran, replaces: [reader] } : undefined;
}
