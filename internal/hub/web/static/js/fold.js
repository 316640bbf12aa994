// Comparing names as a person would.

/**
 * Returns text without the case, accents and width that a typed search ignores.
 * @param {string} text
 * @returns {string}
 */
export function fold(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ς", "σ");
}
