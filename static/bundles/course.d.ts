// What wasm-bindgen exports from web/src/bin/course.rs, beside the figures.

export class StoredProgress {
  constructor(stored: string | null);
  readonly isEmpty: boolean;
  readonly completedTasks: string;
  completeTask(task: string): string | undefined;
  markRead(lesson: string): string | undefined;
  computeStatus(lesson: string, tasks: string): [isDone: boolean, label: string];
}
