// The page that says how to sign in.

import { eraseUnusedFiles } from "./attached.js";
import { byId } from "./dom.js";
import { forgetPush } from "./push.js";

const page = /** @type {HTMLTemplateElement} */ (byId("signed-out"));
document.body.className = "gate";
document.body.replaceChildren(page.content);

// An installed app has no address bar, and on an iPhone links open in Safari instead.
byId("paste-link").onsubmit = (event) => {
  event.preventDefault();
  const pasted = /** @type {HTMLInputElement} */ (byId("link")).value;
  const token = /wgl_\w+/.exec(pasted)?.[0];
  if (token) location.assign(`/signin/${token}`);
  else byId("problem").textContent = "That is not a sign-in link. Copy the whole link, which has /signin/ in it.";
};

void forgetPush();
void eraseUnusedFiles();
