import type { Task } from '../task';
import { BULK_CHANGES } from './bulk';
import { DEPENDENCIES } from './dependency';
import { MERGES } from './merge';
import { REVIEWS } from './review';
import { WEB_APPS } from './web-app';

export const JOBS: Task[] = [...REVIEWS, ...MERGES, ...DEPENDENCIES, ...WEB_APPS, ...BULK_CHANGES];
