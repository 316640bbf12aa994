// Names a signed-in device from its User-Agent.

// A User-Agent also names the browsers and systems that it imitates, so the first match wins.
const BROWSERS = { Edge: /Edg\w*\//, Opera: /OPR\//, "Samsung Internet": /SamsungBrowser/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { iPhone: /iPhone/, iPad: /iPad/, Android: /Android/, Windows: /Windows/, macOS: /Macintosh/, ChromeOS: /CrOS/, Linux: /Linux/ };

/** @param {string} userAgent @returns {string} such as "Safari on iPhone" */
export function deviceName(userAgent) {
  const names = [firstMatch(BROWSERS, userAgent), firstMatch(SYSTEMS, userAgent)].filter(Boolean);
  return names.join(" on ") || userAgent || "Unknown browser";
}

/** @param {Record<string, RegExp>} patterns by name @param {string} userAgent @returns {string | undefined} the name */
function firstMatch(patterns, userAgent) {
  return Object.entries(patterns).find(([, pattern]) => pattern.test(userAgent))?.[0];
}
