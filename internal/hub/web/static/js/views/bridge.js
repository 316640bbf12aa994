// How the bridge to Signal is doing: a part of the settings, and a notice while it is down.

import { el, icon } from "../dom.js";
import { owner } from "../profile.js";
import { item, part } from "./parts.js";

const NOT_RECEIVING = "Answers on Signal are not arriving.";
const NOT_SENDING = "Messages are not reaching Signal.";

/** @returns {ReturnType<typeof part>} */
export function bridgePart() {
  const bridge = owner.profile?.bridge;
  return part("Signal", bridge ?? null, () => bridgeItems(bridge));
}

/** @param {import("../profile.js").Bridge | undefined} bridge @returns {HTMLElement[]} */
function bridgeItems(bridge) {
  if (!bridge?.running) {
    return [item(bridge ? "Stopped" : "Off", "To get messages and answer requests on Signal, start the hub with wigwag serve --signal.")];
  }
  const sending = bridge.sending_error
    ? item("Sending is down", `${bridge.sending_error} Messages wait, and go out in order.`)
    : item("Sending", "Messages and requests go to your Signal.");
  const receiving = bridge.receiving_error
    ? item("Receiving is down", bridge.receiving_error)
    : item("Receiving", "Your answers on Signal arrive here.");
  return [sending, receiving];
}

/** @returns {{key: string, version: string, build: () => HTMLElement}[]} */
export function bridgeNotices() {
  const bridge = owner.profile?.bridge;
  const down = [bridge?.receiving_error && NOT_RECEIVING, bridge?.sending_error && NOT_SENDING].filter(Boolean).join(" ");
  const build = () => el("div", "away", icon("warning"),
    el("p", "grow", el("strong", "", down), " Answer here for now."),
    el("a", { id: "bridge-details", className: "button small", href: "#/settings" }, "Details"));
  return down ? [{ key: "bridge", version: down, build }] : [];
}
