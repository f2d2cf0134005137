// The package and the crate as they would be published.

import { readdirSync } from "node:fs";
import { join } from "node:path";

import { ROOT, createProject, runCommand, testCrate, testPackage } from "./consumers.js";

testPackage("packed here", (t) => {
  const directory = createProject(t, {});
  runCommand(ROOT, "npm", "pack", "--ignore-scripts", "--silent", "--pack-destination", directory);
  return join(directory, readdirSync(directory)[0]);
});

testCrate("packaged here", (t) => {
  const directory = createProject(t, {});
  runCommand(
    ROOT,
    "cargo",
    "package",
    "--quiet",
    "--no-verify",
    "--allow-dirty",
    "--package",
    "partition-lab-core",
    "--target-dir",
    directory,
  );
  runCommand(
    directory,
    "tar",
    "--extract",
    "--strip-components=1",
    "--file",
    join(
      "package",
      readdirSync(join(directory, "package")).find((file) => file.endsWith(".crate")),
    ),
  );
  return `path = ${JSON.stringify(directory)}`;
});
