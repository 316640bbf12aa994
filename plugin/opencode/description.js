// Words a write for the user who is to approve it.

/**
 * The answer of `wigwag target`. Its resources are the chats and files that the call would touch.
 * @typedef {{resources: string[], title: string, pin?: string, description?: {headline: string, facts: Fact[], text?: Fact}}} Target
 * @typedef {{label: string, value?: string, body?: string, omitted?: number}} Fact
 */

/**
 * A description is incomplete if it leaves out who gets the write, or some of what they get.
 * @typedef {{headline: string, facts: Fact[], incomplete: boolean}} Description
 */

// Starts each further row of a value, so that no text can pass for another fact.
const CONTINUATION = "  | ";

// The first code point that a terminal may draw two cells wide.
const FIRST_WIDE = 0x1100;

export const PHONE_NOTICE = "Not all is shown here, so your phone asks before it is sent.";

/**
 * @param {Target} target
 * @param {Record<string, unknown>} args
 * @returns {Description}
 */
export function describe({ title, description }, args) {
  if (!description) return describeArguments(title, args);
  const { headline, facts, text } = description;
  const filesMayBeCut = Boolean(args.files) && facts.some((fact) => fact.omitted);
  return { headline, facts: facts.concat(text ?? []), incomplete: filesMayBeCut || Boolean(text?.omitted) };
}

/**
 * Shows a call for which wigwag has no description, as JSON.
 * @param {string} title
 * @param {Record<string, unknown>} args
 * @returns {Description}
 */
function describeArguments(title, { recipient, ...others }) {
  const rest = { label: "Arguments", value: visibleJSON(others) };
  // A chat's id does not say who is in it.
  if (!recipient) return { headline: title, facts: [rest], incomplete: true };
  const facts = [{ label: "Number or id", value: visibleJSON(recipient) }, rest];
  return { headline: "Write to somebody else on Signal", facts, incomplete: false };
}

/**
 * Spells out invisible characters, as wigwag does in its own descriptions.
 * @param {unknown} value
 */
function visibleJSON(value) {
  return JSON.stringify(value).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, codePoint);
}

/** @param {string} character */
function codePoint(character) {
  return `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`;
}

/**
 * Returns the description for a prompt that has room for any text.
 * @param {Description} description
 */
export function asText(description) {
  const rows = asRows(description, Infinity);
  if (description.incomplete) rows.push(PHONE_NOTICE);
  return rows.join("\n");
}

/**
 * Returns the description as rows of at most so many terminal cells.
 * @param {Description} description
 * @param {number} width
 */
export function asRows({ headline, facts }, width) {
  return [headline, ...facts.map(factText)].flatMap((text) => {
    const rows = text.split("\n").flatMap((line) => wrap(line, width - CONTINUATION.length));
    return rows.map((row, index) => (index === 0 ? row : CONTINUATION + row));
  });
}

/** @param {Fact} fact */
function factText({ label, value, body, omitted }) {
  const text = `${label}: ${value ?? body}`;
  return omitted ? `${text}… (+${omitted})` : text;
}

/**
 * Breaks a line into rows, between words where it can.
 * @param {string} line
 * @param {number} width
 */
function wrap(line, width) {
  const rows = [];
  let row = "";
  let used = 0;
  for (const word of line.split(/(?<= )/)) {
    const staysWhole = cells(word) <= width;
    for (const piece of staysWhole ? [word] : word) {
      if (used + cells(piece) > width) {
        rows.push(row);
        row = "";
        used = 0;
      }
      row += piece;
      used += cells(piece);
    }
  }
  return [...rows, row];
}

/**
 * Returns the most cells that text can take in a terminal.
 * @param {string} text
 */
function cells(text) {
  let count = 0;
  for (const character of text) count += (character.codePointAt(0) ?? 0) < FIRST_WIDE ? 1 : 2;
  return count;
}
