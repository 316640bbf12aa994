// The commands that run a coding agent in the hub.

import { copyButton } from "../clipboard.js";
import { el } from "../dom.js";

const HOSTS = { claude: "Claude Code", codex: "Codex", gemini: "Gemini CLI", opencode: "OpenCode" };

/** @returns {HTMLElement} */
export function upCommands() {
  return el("div", "up-commands", ...Object.entries(HOSTS).map(([name, title]) => {
    const command = el("code", "", `wigwag up ${name}`);
    return el("div", { className: "up-command", role: "group", ariaLabel: title },
      el("div", "grow", command, el("span", "fine-print", title)),
      copyButton("small quiet", "Copy", command));
  }));
}
