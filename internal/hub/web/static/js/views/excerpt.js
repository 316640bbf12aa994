import { el } from "../dom.js";
import { fold } from "../fold.js";
import { spellOut } from "../reveal.js";

/** @import { Child } from "../dom.js" */

const BEFORE = 40;
const LENGTH = 180;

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
  const characters = spellOut(text).replace(/\s+/g, " ").match(/\P{M}\p{M}*/gu) ?? [];
  const pieces = characters.map(fold);
  const folded = pieces.join("");
  // Folding changes lengths, so each folded unit remembers its character.
  const source = pieces.flatMap((piece, index) => Array(piece.length).fill(index));
  const marked = characters.map(() => false);
  for (const term of termsOf(query)) {
    for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + term.length)) {
      marked.fill(true, source[at], source[at + term.length - 1] + 1);
    }
  }

  const start = Math.max(marked.indexOf(true) - BEFORE, 0);
  const end = Math.min(start + LENGTH, characters.length);
  /** @type {Child[]} */
  const parts = [start > 0 && "…"];
  for (let from = start, to = start + 1; from < end; to++) {
    if (to < end && marked[to] === marked[from]) continue;
    const run = characters.slice(from, to).join("");
    parts.push(marked[from] ? el("mark", "", run) : run);
    from = to;
  }
  return [...parts, end < characters.length && "…"];
}
