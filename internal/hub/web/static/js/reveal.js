// Spelling out the characters that could make text look like something else.

import { el } from "./dom.js";

// Characters that draw nothing, pass for a space or reorder their neighbours.
const INVISIBLE = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]/u.source;
// A plain space, and the selector that colours an emoji, hide nothing.
const HARMLESS = / |(?<=\p{Extended_Pictographic})\uFE0F/u.source;
const TAB_OR_LINE_END = /[\t\n]|\r\n/.source;
const HIDDEN = new RegExp(`(?!${HARMLESS}|${TAB_OR_LINE_END})(${INVISIBLE})`, "u");
const HIDDEN_IN_LINE = new RegExp(`(?!${HARMLESS})(${INVISIBLE})`, "u");

/**
 * Returns text with each hidden character replaced by its code point. Use it for whatever the owner approves.
 * @param {string} text
 * @returns {DocumentFragment}
 */
export function reveal(text) {
  return markMatches(text, HIDDEN);
}

/**
 * Is {@link reveal} for a name, in which a line end or tab is a hidden character too.
 * @param {string} text
 * @returns {DocumentFragment}
 */
export function revealLine(text) {
  return markMatches(text, HIDDEN_IN_LINE);
}

/** @param {string} text @param {RegExp} hidden captures one character @returns {DocumentFragment} */
function markMatches(text, hidden) {
  const fragment = new DocumentFragment();
  // Splitting puts each captured character at an odd index, between the runs of plain text.
  for (const [index, part] of text.split(hidden).entries()) {
    fragment.append(index % 2 === 1 ? marker(part) : part);
  }
  return fragment;
}

/** @param {string} character @returns {HTMLElement} */
function marker(character) {
  return el("span", { className: "hidden-character", title: "An invisible or direction-changing character" }, codePoint(character));
}

/** @param {string} character @returns {string} */
function codePoint(character) {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

const RIGHT_TO_LEFT = /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
// A soft hyphen, and signs such as the Arabic end of verse, can be seen.
const VISIBLE_FORMAT = /[\u00AD\u0600-\u0605\u06DD\u070F\u0890\u0891\u08E2\u{110BD}\u{110CD}]/u;

/**
 * Is for text that is read rather than approved, and follows the hub's text.RevealProse.
 * Both are tested with the cases in internal/text/testdata/prose.json.
 * It writes control characters and direction overrides as <U+XXXX>, and keeps white
 * space and the invisible characters that scripts and emoji are written with.
 * @param {string} text
 * @returns {string}
 */
export function spellOut(text) {
  const rightToLeft = RIGHT_TO_LEFT.test(text);
  let spelled = "";
  let previous = " ";
  for (const character of text) {
    previous = belongsInProse(character, previous, rightToLeft) ? character : `<${codePoint(character)}>`;
    spelled += previous;
  }
  return spelled;
}

/** @param {string} character @param {string} previous @param {boolean} rightToLeft @returns {boolean} */
function belongsInProse(character, previous, rightToLeft) {
  if (/\p{Cc}/u.test(character)) return /\s/.test(character);
  // These marks settle which way the punctuation beside them runs.
  if (/[\u200E\u200F\u061C]/.test(character)) return rightToLeft;
  if (/\p{Bidi_Control}/u.test(character)) return false;
  if (VISIBLE_FORMAT.test(character)) return true;
  // Joiners and a flag's tags never follow plain ASCII, except to hide something.
  if (/\p{Cf}/u.test(character)) return /\P{ASCII}/u.test(previous);
  return true;
}
