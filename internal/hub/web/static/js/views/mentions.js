// Completes an @mention in the composer.

import { el } from "../dom.js";
import { fold } from "../fold.js";
import { guardAll } from "../steady.js";
import { avatar } from "./avatar.js";

// An @ after a letter is an email address, but Chinese and Japanese put no space before it.
const TYPED = /(?<![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d])[@＠]([^@＠\n]{0,64})$/u;
const CARET_KEYS = ["ArrowLeft", "ArrowRight", "Home", "End"];

/**
 * Returns the list of suggestions for a text box. Call suggest after each edit, and handleKey for each key press.
 * @param {HTMLTextAreaElement} input
 * @param {() => string[]} members the names that can be mentioned
 * @param {() => void} edited called after a name was put into input
 * @returns {{element: HTMLElement, suggest: () => void, handleKey: (event: KeyboardEvent) => boolean}}
 */
export function mentions(input, members, edited) {
  const list = el("div", { className: "mentions", id: "mentions", role: "listbox", ariaLabel: "Agents to mention", tabIndex: -1, hidden: true });
  /** @type {string[]} the names on offer */
  let names = [];
  /** The index of the highlighted name. */
  let active = 0;
  /** Where the @ stands in the input. */
  let start = 0;

  /** Shows these names, or hides the list if there are none. @param {string[]} offered @param {number} index to highlight */
  function offer(offered, index = 0) {
    // The list may have covered a request's buttons.
    if (names.length && !offered.length) guardAll();
    names = offered;
    active = index;
    list.hidden = !names.length;
    list.replaceChildren(...names.map((name, i) => el("div",
      { className: "mention", id: `mention-${i}`, role: "option", ariaSelected: String(i === active), onclick: () => choose(name) },
      avatar(name), el("bdi", "clip", name))));
    list.children[active]?.scrollIntoView({ block: "nearest" });
    if (names.length) input.setAttribute("aria-activedescendant", `mention-${active}`);
    else input.removeAttribute("aria-activedescendant");
  }

  function suggest() {
    const typed = TYPED.exec(input.value.slice(0, input.selectionStart));
    start = typed?.index ?? 0;
    offer(typed ? membersMatching(fold(typed[1] ?? "")) : []);
  }

  /** @param {string} wanted folded @returns {string[]} the members with a word in their name that starts so */
  function membersMatching(wanted) {
    if (wanted.startsWith(" ")) return [];
    return members().filter((name) => ` ${fold(name)}`.includes(` ${wanted}`));
  }

  /** @param {string} name */
  function choose(name) {
    input.setRangeText(`@${name} `, start, input.selectionStart, "end");
    offer([]);
    edited();
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether the key was for the list */
  function handleKey({ key, shiftKey }) {
    const name = names[active];
    if (name === undefined || shiftKey) return false;
    if (key === "ArrowDown") offer(names, (active + 1) % names.length);
    else if (key === "ArrowUp") offer(names, (active + names.length - 1) % names.length);
    else if (key === "Enter" || key === "Tab") choose(name);
    else if (key === "Escape") offer([]);
    else return false;
    return true;
  }

  input.ariaAutoComplete = "list";
  input.setAttribute("aria-controls", list.id);
  input.addEventListener("blur", () => offer([]));
  input.addEventListener("click", suggest);
  input.addEventListener("keyup", ({ key }) => {
    if (CARET_KEYS.includes(key)) suggest();
  });
  // The focus stays in the input, and a phone's keyboard with it.
  list.onmousedown = (event) => event.preventDefault();
  return { element: list, suggest, handleKey };
}
