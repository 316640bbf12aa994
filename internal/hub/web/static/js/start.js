// Starts the app or, without a sign-in, says how to get one.

import { session, watchSession } from "./session.js";

watchSession();
await import(session ? "./main.js" : "./signed-out.js");
