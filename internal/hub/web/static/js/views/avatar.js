// The round pictures of agents and groups, and their colours.

import { el, icon } from "../dom.js";
import { state } from "../store.js";

/** @import { Chat } from "../types.js" */

const HUES = 8;
const graphemes = new Intl.Segmenter();

/**
 * Returns the class that gives a name its colour. Agents take the colours in
 * turn, so that the first eight all differ.
 * @param {string} name
 * @returns {string}
 */
export function hue(name) {
  const place = state.agents.findIndex((agent) => agent.name === name);
  const number = place >= 0 ? place : hash(name);
  return `hue-${number % HUES}`;
}

/** @param {string} name of a group, or of an agent that was removed @returns {number} the same on every device */
function hash(name) {
  const multiplier = 31;
  const prime = 65_521;
  let sum = 0;
  for (const character of name) sum = (sum * multiplier + (character.codePointAt(0) ?? 0)) % prime;
  return sum;
}

/** @param {string} name @returns {HTMLElement} */
export function avatar(name) {
  const initial = graphemes.segment(name).containing(0)?.segment.toUpperCase();
  return el("span", { className: `avatar ${hue(name)}`, ariaHidden: "true" }, initial);
}

/** @param {Chat} chat @returns {HTMLElement} */
export function chatAvatar(chat) {
  return chat.chat_type === "group" ? el("span", `avatar group ${hue(chat.chat)}`, icon("group")) : avatar(chat.chat);
}
