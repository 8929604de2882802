import type { Task } from '../task';
import { crateTasks } from './crates';
import { exprTasks } from './expr';
import { networkxTasks } from './networkx';
import { pygmentsTasks } from './pygments';
import { rxjsTasks } from './rxjs';
import { smallGoTasks } from './small-go';
import { smallPythonTasks } from './small-python';
import { smallTypescriptTasks } from './small-typescript';
import { zodTasks } from './zod';

export const TASKS: Task[] = [
  ...smallTypescriptTasks,
  ...smallPythonTasks,
  ...smallGoTasks,
  ...rxjsTasks,
  ...zodTasks,
  ...networkxTasks,
  ...pygmentsTasks,
  ...crateTasks,
  ...exprTasks,
];
