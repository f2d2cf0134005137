// The worker for one key file. It keeps parsing off the main thread, and terminating it frees the wasm memory.

import { serveRequests } from "./serve.js";

serveRequests(self);
