// Addresses for bytes that the page holds.
//
// Such an address has the hub's origin, and can be opened in a tab of its own. So every
// one is made here, with a type that no browser runs.

const INERT_TYPE = /^(image\/(png|jpeg|gif|webp)|audio\/[a-z0-9.-]+)$/;
// The browser may still be reading the address, or asking where to save, when click() returns.
const SAVING_MS = 60_000;

/**
 * @param {Blob} bytes
 * @param {string} type kept only if it is a plain picture or sound
 * @returns {string} to be revoked once it is no longer shown
 */
export function inertAddress(bytes, type) {
  return URL.createObjectURL(new Blob([bytes], { type: INERT_TYPE.test(type) ? type : "application/octet-stream" }));
}

/** Has the browser save bytes as a download. @param {Blob} bytes @param {string} name */
export function saveAs(bytes, name) {
  const link = document.createElement("a");
  link.href = inertAddress(bytes, "");
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_MS);
}
