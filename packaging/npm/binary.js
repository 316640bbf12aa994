import { createRequire } from "node:module";

/** The package with this platform's binary. */
export const platformPackage = `wigwag-mcp-${process.platform}-${process.arch}`;

/** @returns {string | undefined} */
function find() {
  const file = process.platform === "win32" ? "wigwag.exe" : "wigwag";
  try {
    return createRequire(import.meta.url).resolve(`${platformPackage}/${file}`);
  } catch {
    return undefined;
  }
}

/** The binary's path, if npm installed that package. */
export const binary = find();
