// The part of a message that a search result shows, with the matches marked.

import { el } from "../dom.js";
import { fold } from "../fold.js";
import { spellOut } from "../reveal.js";

/** @import { Child } from "../dom.js" */

// An excerpt starts this many characters before the first match, and has at most this many in all.
const LEAD_LENGTH = 40;
const EXCERPT_LENGTH = 180;
// A character together with its accents.
const CHARACTER = /\P{M}\p{M}*/gu;

/**
 * Returns the folded words and "phrases" of a query. The hub decides what is a hit; these only say what to mark in it.
 * @param {string} query
 * @returns {string[]}
 */
function termsOf(query) {
  const phrasesAndWords = fold(query).matchAll(/["“”„]([^"“”„]*)["“”„]|[^\s"“”„]+/g);
  const terms = Array.from(phrasesAndWords, ([word, phrase]) => (phrase ?? word).trim().replace(/\s+/g, " "));
  return terms.filter((term) => term !== "");
}

/**
 * Returns the part of a text about its first match, with the query's words and phrases marked.
 * @param {string} text
 * @param {string} query
 * @returns {Child[]}
 */
export function excerpt(text, query) {
  const characters = spellOut(text).replace(/\s+/g, " ").match(CHARACTER) ?? [];
  const matched = findMatches(characters, termsOf(query));
  const start = Math.max(matched.indexOf(true) - LEAD_LENGTH, 0);
  const end = Math.min(start + EXCERPT_LENGTH, characters.length);
  const runs = markRuns(characters.slice(start, end), matched.slice(start, end));
  return [start > 0 && "…", ...runs, end < characters.length && "…"];
}

/**
 * @param {string[]} characters
 * @param {string[]} terms folded
 * @returns {boolean[]} for each character, whether it is part of a term
 */
function findMatches(characters, terms) {
  const pieces = characters.map(fold);
  const folded = pieces.join("");
  // Folding changes lengths, so this maps each position in folded back to its character.
  const characterAt = pieces.flatMap((piece, index) => Array(piece.length).fill(index));
  const matched = characters.map(() => false);
  for (const term of terms) {
    for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + term.length)) {
      const first = characterAt[at];
      const last = characterAt[at + term.length - 1];
      matched.fill(true, first, last + 1);
    }
  }
  return matched;
}

/**
 * Joins the characters, with each run of matched ones in a <mark>.
 * @param {string[]} characters
 * @param {boolean[]} matched
 * @returns {Child[]}
 */
function markRuns(characters, matched) {
  /** @type {Child[]} */
  const runs = [];
  let run = "";
  for (const [index, character] of characters.entries()) {
    run += character;
    const runGoesOn = matched[index + 1] === matched[index];
    if (runGoesOn) continue;
    runs.push(matched[index] ? el("mark", "", run) : run);
    run = "";
  }
  return runs;
}
