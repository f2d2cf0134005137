// The package and the crate from a git URL. npm builds the whole site to install it.

import { pathToFileURL } from "node:url";

import { ROOT, createProject, runCommand, testCrate, testPackage } from "./consumers.js";

/** Returns the URL of a new repository with the files of HEAD. The checkout itself may be shallow, which Cargo cannot fetch from. */
function createRepository(t) {
  const directory = createProject(t, {});
  runCommand(ROOT, "sh", "-c", 'git archive HEAD | tar --extract --directory "$0"', directory);
  runCommand(directory, "git", "init", "--quiet");
  runCommand(directory, "git", "add", "--all");
  runCommand(
    directory,
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--quiet",
    "--message",
    "A copy",
  );
  return pathToFileURL(directory).href;
}

testPackage("from a git URL", (t) => `git+${createRepository(t)}`);
testCrate("from a git URL", (t) => `git = "${createRepository(t)}"`);
