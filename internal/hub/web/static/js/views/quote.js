// The quoted message above a reply.

import { el } from "../dom.js";
import { spellOut } from "../reveal.js";
import { hue } from "./avatar.js";

/** @import { Message, Quote, Quoted } from "../types.js" */

/** @param {Message} message @returns {Quoted} */
export function quoteOf({ message_id, from, from_role, preview }) {
  return { message_id, from, from_role, preview };
}

/** @param {Pick<Message, "from" | "from_role">} message @returns {string} */
export function authorOf({ from, from_role: role }) {
  return role === "owner" ? "You" : from;
}

/**
 * @param {Quote} quoted
 * @param {() => void} [show] goes to the quoted message
 * @returns {HTMLElement}
 */
export function quote(quoted, show) {
  const className = `quote ${hue(quoted.from)}`;
  const lines = [el("span", "author clip", el("bdi", "", authorOf(quoted))), el("span", { className: "clip", dir: "auto" }, spellOut(quoted.preview))];
  return show ? el("button", { type: "button", className, title: "Show this message", onclick: show }, ...lines) : el("div", className, ...lines);
}
