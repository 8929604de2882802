import type { Task } from '../task';

export const JOBS: Task[] = [];
