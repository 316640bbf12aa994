// The dialog that adds an agent.

import { call } from "../api.js";
import { el } from "../dom.js";
import { goToNewChat } from "../navigation.js";
import { nameField, openForm } from "./dialog.js";
import { openSetup } from "./setup.js";

export function openAddAgent() {
  const name = nameField("Such as Scout or Build bot");
  const action = async () => {
    const setup = await call("POST", "/agents", { name: name.input.value });
    await goToNewChat(setup.chat_id);
    openSetup(setup);
  };
  openForm({ title: "Add an agent", submitLabel: "Add agent", action },
    el("p", "muted", "Any agent that speaks MCP can join. You get a setup message to paste into it."),
    name.field);
}
