// The page's own few words. As in Python, a phrase's key is its English template.

import { setup } from "./boards.js";

/** @typedef {Record<string, string | number>} Parts */

/** @type {(template: string, parts: Parts) => string} */
export const filled = (template, parts) =>
  template.replace(/\{(\w+)\}/g, (hole, name) => `${parts[name] ?? hole}`);

/**
 * The key must be written out in the call, since Python looks there for what to translate.
 * @type {(key: string, parts?: Parts) => string}
 */
export const words = (key, parts = {}) => filled(setup.phrases[key] ?? key, parts);

/** @param {number} number */
export const numeral = (number) =>
  number.toLocaleString(document.documentElement.lang, { maximumSignificantDigits: 12 });

/** @param {number} count */
export const inMoves = (count) =>
  count === 1 ? words("1 move") : words("{count} moves", { count });
