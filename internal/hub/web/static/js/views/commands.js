// The commands that complete a slash at the start of a message.

import { el } from "../dom.js";
import { fold } from "../fold.js";
import { spellOut } from "../reveal.js";
import { agentsIn } from "../store.js";

/** @import { Agent, Chat, Command } from "../types.js" */
/** @import { Suggestion } from "./completion.js" */

// It captures the name of a leading mention, and the command so far.
const TYPED = /^\s*(?:[@＠]([^\n]{1,64}?)\s+)?([/／]\S*)$/u;
// A host names its own commands, and no name may put more into the message than the owner sees.
const PLAIN_NAME = /^[\p{L}\p{M}\p{N}\p{P}\p{S}]+$/u;

/** @type {Command[]} the hub's own, which count only as a whole message */
const PRESENCE = [
  { name: "away", description: "Have permission prompts come here" },
  { name: "back", description: "Say that you are at your computer again" },
];

/** @param {Chat} chat @param {string} beforeCaret @returns {Suggestion[]} */
export function commandSuggestions(chat, beforeCaret) {
  const [, addressee, typed] = TYPED.exec(beforeCaret) ?? [];
  if (!typed) return [];
  const wanted = fold(typed).slice(1);
  const matching = commandsFor(chat, addressee).filter(({ name }) => PLAIN_NAME.test(name) && fold(name).startsWith(wanted));
  const suggestions = withoutRepeats(matching).map(({ name, description }) => /** @type {Suggestion} */ ({
    kind: "command",
    start: beforeCaret.length - typed.length,
    text: `/${name}`,
    typedOut: fold(name) === wanted,
    label: () => [el("span", "strong clip", `/${spellOut(name)}`), description && el("span", "detail clip", spellOut(description))],
  }));
  // With /model before /mode, Enter would turn the one into the other.
  return suggestions.sort((a, b) => Number(b.typedOut) - Number(a.typedOut));
}

/** @param {Chat} chat @param {string | undefined} addressee @returns {Command[]} */
function commandsFor(chat, addressee) {
  const commandsOf = (/** @type {Agent} */ agent) => agent.workplace?.commands ?? [];
  const agents = agentsIn(chat);
  if (addressee === undefined) return [...agents.flatMap(commandsOf), ...PRESENCE];
  if (chat.chat_type !== "group") return [];
  return agents.filter((agent) => fold(agent.name) === fold(addressee)).flatMap(commandsOf);
}

/** @param {Command[]} commands @returns {Command[]} the first of each name */
function withoutRepeats(commands) {
  /** @type {Map<string, Command>} */
  const byName = new Map();
  for (const command of commands) {
    if (!byName.has(command.name)) byName.set(command.name, command);
  }
  return [...byName.values()];
}
