// Making elements. Users' text only ever becomes a text node or an attribute's value.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(board: Board, attributes?: Attributes) => SVGElement} */
export const pictureOf = (board, attributes = {}) =>
  svg(
    "svg",
    { class: "picture", viewBox: `0 0 ${board.size.join(" ")}`, ...attributes },
    ...board.marks.map(([tag, look, text]) => svg(tag, look, text)),
  );

/**
 * Leave equal text alone, so that a screen reader does not say it again.
 * @type {(id: string, text: string) => void}
 */
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
