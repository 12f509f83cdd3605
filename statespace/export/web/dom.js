// Making elements, and the link in the address bar.
// Users' text only ever becomes a text node or an attribute's value.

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
function withContent(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  withContent(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  withContent(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Board} board */
export const marksOf = (board) => board.marks.map(([tag, look, text]) => svg(tag, look, text));

/** @type {(board: Board, attributes?: Attributes) => SVGElement} */
export function pictureOf(board, attributes = {}) {
  const viewBox = `-1 -1 ${board.size[0] + 2} ${board.size[1] + 2}`;
  return svg("svg", { class: "picture", viewBox, ...attributes }, ...marksOf(board));
}

/**
 * Make a parent's children look like these. Those that are there are kept and changed, so that an
 * answer from the solver cannot take away the focus, or a button in the middle of a click.
 * @type {(parent: Element, children: Element[]) => void}
 */
export function update(parent, children) {
  for (const [at, child] of children.entries()) {
    const old = parent.children[at];
    if (!old) parent.append(child);
    else if (old.tagName !== child.tagName) old.replaceWith(child);
    else if (!old.isEqualNode(child)) {
      for (const name of old.getAttributeNames()) old.removeAttribute(name);
      for (const { name, value } of child.attributes) old.setAttribute(name, value);
      old.replaceChildren(...child.childNodes);
    }
  }
  while (parent.children.length > children.length) parent.lastElementChild?.remove();
}

/**
 * Leave equal text alone, so that a screen reader does not say it again.
 * @type {(id: string, text: string) => void}
 */
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export const linkParts = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @type {(parts: Record<string, string>, entry: "push" | "replace") => void} */
export function setLink(parts, entry) {
  const link = `#${new URLSearchParams(parts)}`;
  if ((location.hash || "#") !== link) history[`${entry}State`](null, "", link);
}
