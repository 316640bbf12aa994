// The form field for choosing agents.

import { el } from "../dom.js";
import { state } from "../store.js";
import { avatar } from "./avatar.js";

/**
 * Returns a tick box for each agent. `chosen` throws if none is ticked.
 * @param {string[]} ticked agent ids
 * @returns {{field: HTMLElement, chosen: () => string[]}}
 */
export function agentPicker(ticked) {
  const list = el("div", "members", ...state.agents.map((agent) =>
    el("label", "member",
      avatar(agent.name),
      el("span", "grow clip", el("bdi", "", agent.name)),
      el("input", { type: "checkbox", value: agent.agent_id, checked: ticked.includes(agent.agent_id) }))));
  function chosen() {
    const ids = [...list.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    if (!ids.length) throw new Error("Choose at least one agent.");
    return ids;
  }
  return { field: el("fieldset", "field", el("legend", "label", "Agents"), list), chosen };
}
