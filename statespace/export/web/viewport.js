// Panning and zooming, by mouse, wheel, fingers and keys.

const EDGE = 20; // pixels kept free round what is shown
const DRAG = 6; // pixels that a click may slip
const LARGEST_SCALE = 8;
export const ZOOM_STEP = 1.4;

/** @type {Record<string, [number, number]>} */
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  /** @type {Box} */
  whole = { x: 0, y: 0, width: 1, height: 1 };
  /** @type {Map<number, DOMPoint>} */
  #pointers = new Map();
  #travelled = 0;

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} sheet What moves within the frame.
   * @param {() => void} onChange
   */
  constructor(frame, sheet, onChange) {
    this.frame = frame;
    this.sheet = sheet;
    this.onChange = onChange;
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("keydown", (event) => this.#key(event));
    frame.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#travelled = 0;
      if (event.button === 0) this.#pointers.set(event.pointerId, this.#within(event));
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
  }

  /** Whether the last press moved the map, and so is no click. */
  get dragged() {
    return this.#travelled > DRAG;
  }

  /** @returns {Box} */
  get visible() {
    const { x, y, scale, frame } = this;
    const [width, height] = [frame.clientWidth / scale, frame.clientHeight / scale];
    return { x: -x / scale, y: -y / scale, width, height };
  }

  /** @param {Box} box */
  scaleToFit({ width, height }) {
    const { clientWidth, clientHeight } = this.frame;
    return Math.min((clientWidth - 2 * EDGE) / width, (clientHeight - 2 * EDGE) / height);
  }

  /** @type {(box: Box, scale: number) => void} */
  centre({ x, y, width, height }, scale) {
    this.scale = scale;
    this.x = this.frame.clientWidth / 2 - (x + width / 2) * scale;
    this.y = this.frame.clientHeight / 2 - (y + height / 2) * scale;
    this.#apply(true);
  }

  /**
   * Move as little as will bring a box into view.
   * @param {Box} box
   */
  reveal({ x, y, width, height }) {
    const { scale, frame } = this;
    /** @type {(offset: number, start: number, length: number, room: number) => number} */
    const shifted = (offset, start, length, room) =>
      Math.max(EDGE - start * scale, Math.min(offset, room - EDGE - (start + length) * scale));
    this.x = shifted(this.x, x, width, frame.clientWidth);
    this.y = shifted(this.y, y, height, frame.clientHeight);
    this.#apply(true);
  }

  /** Waste no room above the first row. */
  raise() {
    this.y = Math.min(this.y, EDGE);
    this.#apply(true);
  }

  /** @type {(factor: number, fixed?: {x: number, y: number}) => void} */
  zoom(factor, fixed = { x: this.frame.clientWidth / 2, y: this.frame.clientHeight / 2 }) {
    const least = Math.min(0.5, this.scaleToFit(this.whole) / 2);
    const scale = Math.max(least, Math.min(this.scale * factor, LARGEST_SCALE));
    this.x = fixed.x - ((fixed.x - this.x) * scale) / this.scale;
    this.y = fixed.y - ((fixed.y - this.y) * scale) / this.scale;
    this.scale = scale;
    this.#apply(false);
  }

  /** @param {boolean} glide */
  #apply(glide) {
    this.sheet.classList.toggle("gliding", glide);
    this.sheet.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
    this.onChange();
  }

  /** @param {MouseEvent} event */
  #within({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return new DOMPoint(clientX - left, clientY - top);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 150 : 4);
    this.zoom(ZOOM_STEP ** -notches, this.#within(event));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!(event.key in PANS) || !this.frame.matches(":focus-visible")) return;
    event.preventDefault();
    event.stopPropagation();
    this.x += (PANS[event.key][0] * this.frame.clientWidth) / 4;
    this.y += (PANS[event.key][1] * this.frame.clientHeight) / 4;
    this.#apply(true);
  }

  /**
   * The map stays under each finger: one pans it, and two also stretch it.
   * @param {PointerEvent} event
   */
  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = this.#within(event);
    const other = [...this.#pointers.values()].find((point) => point !== from);
    /** @type {(a: DOMPoint, b: DOMPoint) => number} */
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    this.#pointers.set(event.pointerId, to);
    this.#travelled += apart(from, to);
    const share = other ? 0.5 : 1;
    this.x += (to.x - from.x) * share;
    this.y += (to.y - from.y) * share;
    if (!other) return this.#apply(false);
    const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
    this.zoom(apart(to, other) / apart(from, other) || 1, middle);
  }
}
