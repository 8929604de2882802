import { EXIT } from './exit-codes';
import { type CommonOptions, withSession } from './open';
import { plain } from './render';

export function doctor(options: CommonOptions): Promise<number> {
  return withSession({ ...options, toleratesBadSettings: true }, async ({ diagnose, settings }) => {
    const { file, findings, text } = await diagnose();
    console.log(`${plain(text)}\n\nSaved to ${file}. Nothing was sent anywhere.`);
    if (settings.error) return EXIT.usage;
    return findings.some(({ level }) => level === 'problem') ? EXIT.failed : EXIT.done;
  });
}
