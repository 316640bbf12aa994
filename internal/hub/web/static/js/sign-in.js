// The page of a sign-in link.

import { ask, explain, SESSION_HEADER } from "./api.js";
import { byId } from "./dom.js";
import { forgetPush } from "./push.js";
import { announceSignIn, replacedSession, startSession } from "./session.js";

// A push service that does not answer must not cost the sign-in.
const PUSH_PATIENCE_MS = 3000;

const button = /** @type {HTMLButtonElement} */ (byId("sign-in"));

async function signIn() {
  announceSignIn();
  const response = await ask(location.pathname, { method: "POST", headers: { [SESSION_HEADER]: replacedSession() } });
  const granted = await response.json();
  // This comes first, since open tabs subscribe again as soon as the session is stored.
  await Promise.race([forgetPush(), new Promise((resolve) => setTimeout(resolve, PUSH_PATIENCE_MS))]);
  startSession(granted);
  location.replace("/");
}

button.onclick = async () => {
  button.disabled = true;
  try {
    await signIn();
  } catch (error) {
    byId("problem").textContent = explain(error);
    button.disabled = false;
  }
};
button.disabled = false;
button.focus();
