import type { PromptSection } from '../../domain/context';
import { withhold } from '../../policy/withholding';
import type { PromptSources } from '../ports';

/** What the user or FreeCode wrote. All else may hold what a program printed, perhaps before a file was excluded. */
const WRITTEN = new Set(['instructions', 'rules', 'messages', 'goal', 'reminder']);

/** The one way for text into a prompt, apart from the code: without secrets, and without the user's private files. */
export function sendable(
  sources: Pick<PromptSources, 'workspace' | 'redactor'>,
  sections: PromptSection[],
): Promise<PromptSection[]> {
  const clean = async (name: string, block: string) => {
    const masked = await sources.redactor.mask(block);
    return WRITTEN.has(name) ? masked : withhold(sources, masked);
  };
  return Promise.all(
    sections.map(async (section) => ({
      ...section,
      blocks: await Promise.all(section.blocks.map((block) => clean(section.name, block))),
    })),
  );
}
