import { go } from './go';
import { javascript } from './javascript';
import type { Language } from './language';
import { python } from './python';
import { ruby } from './ruby';

export const LANGUAGES: Language[] = [javascript, python, go, ruby];
