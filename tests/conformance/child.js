// Starts child processes that are killed when this process exits.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

// Node does not run exit handlers when a signal terminates it.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
  process.once(signal, () => process.exit(128 + constants.signals[signal]));

/** Starts `program` in a new process group. `stop` kills the group and waits for the child to exit. */
export function startProcess(program, args, options) {
  const child = spawn(program, args, { ...options, detached: true });
  const isRunning = () => child.pid !== undefined && child.exitCode === null && child.signalCode === null;
  // The servers hold only temporary data, so they need no graceful shutdown.
  const killGroup = () => isRunning() && process.kill(-child.pid, "SIGKILL");
  process.prependOnceListener("exit", killGroup);
  return { child, isRunning, stop: async () => void (killGroup() && (await once(child, "exit"))) };
}
