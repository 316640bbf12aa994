// The list of agents.

import { button, el, icon, keyedList } from "../dom.js";
import { refreshLists, state } from "../store.js";
import { openAddAgent } from "./add-agent.js";
import { firstRun } from "./home.js";
import { page } from "./page.js";
import { agentLink, item, part } from "./parts.js";

/** @returns {import("../main.js").View} */
export function agents() {
  const { element, body } = page({ title: "Agents" }, button("primary small phone-only", openAddAgent, icon("plus"), "Add agent"));
  const show = keyedList(body);

  function draw() {
    if (!state.agents.length) {
      show([{ key: "none", build: firstRun }]);
      return;
    }
    show([
      part("Your agents", state.agents, () => state.agents.map((agent) => agentLink(agent, agent.chat_id))),
      part("All at once", null, () => [
        item("Setup messages", "Make new ones for several agents, such as after the hub has moved.",
          el("a", { id: "setup-all", className: "button small", href: "#/setup" }, "Choose")),
      ]),
    ]);
  }

  // The hub sends no event when an agent is seen, so the times are read again on opening.
  return { element, draw, opened: refreshLists };
}
